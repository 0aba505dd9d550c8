// Finds the programs that the tests drive. `node programs.js NAME` fails if that one is missing.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const FOLDERS = (process.env.PATH ?? "").split(delimiter);
const onPath = (...names) => FOLDERS.flatMap((folder) => names.map((name) => join(folder, name)));

const PLACES = {
  chromium: [
    ...onPath("chromium", "chromium-browser", "google-chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
  ],
  firefox: [
    ...onPath("firefox-esr", "firefox"),
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    "C:\\Program Files\\Mozilla Firefox\\firefox.exe",
  ],
  webkit: onPath("WebKitWebDriver"),
  // On Debian, the `qmlscene` on the path is a chooser that can be there without the program.
  qt: ["/usr/lib/qt5/bin/qmlscene", ...onPath("qmlscene-qt5")],
  xvfb: onPath("xvfb-run"),
};

/** Each one's path, if it is installed. A variable such as `CHROMIUM` or `FIREFOX` names another. */
export const PROGRAMS = Object.fromEntries(
  Object.entries(PLACES).map(([name, places]) => [name, process.env[name.toUpperCase()] ?? places.find(existsSync)]),
);

if (process.argv[1] === fileURLToPath(import.meta.url)) process.exitCode = PROGRAMS[process.argv[2]] ? 0 : 1;
