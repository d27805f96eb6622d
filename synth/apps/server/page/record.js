// The page of `unisel voice record`.

import { ask } from "./api.js";
import { startBuilding } from "./building.js";
import { find, report } from "./dom.js";
import { Reading } from "./reading.js";

try {
  const settings = await ask("record/settings");
  find("#folder").textContent = settings.folder;
  startBuilding(settings, new Reading(settings));
} catch (error) {
  report(find("#reading .status"), error);
}
