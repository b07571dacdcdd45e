// With the token that `tagalong serve` prints, the page is the workbench. Without it, it is a player's view.

import { startPlayer } from "./player/page.js";
import { startWorkbench } from "./workbench/page.js";

const token = new URLSearchParams(location.hash.slice(1)).get("token");
if (token) startWorkbench(token);
else startPlayer();

// A new address that differs only in its token does not load the page again by itself.
addEventListener("hashchange", () => location.reload());
