//! Serves one Tagalong world to browsers and language models
