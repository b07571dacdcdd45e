//! Writes typed host bindings from a Tagalong pack's manifest
