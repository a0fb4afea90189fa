// Finds the browsers that the tests drive.

import { toolPath } from "./packages.js";
import { announce, attempt, Failure, findProgram, isProgram } from "./shell.js";

/**
 * @param {string} setting an environment variable that names the program
 * @param {string[]} names
 * @param {string[]} usualPlaces where installers that leave PATH alone put it
 */
function findBrowser(setting, names, usualPlaces) {
  const chosen = process.env[setting];
  if (!chosen) return findProgram(...names) ?? usualPlaces.find(isProgram);
  const found = isProgram(chosen) ? chosen : findProgram(chosen);
  if (!found) throw new Failure(`${setting} is "${chosen}", which is not a program. Correct it or unset it.`);
  return found;
}

/**
 * The headless shell is preferred, because it opens a page in half the time. If this finds nothing, Playwright uses
 * its own download.
 */
export function findChromium() {
  return findBrowser(
    "PLANGROUND_CHROMIUM",
    ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"],
    [
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
    ],
  );
}

export function findFirefox() {
  return findBrowser(
    "PLANGROUND_FIREFOX",
    ["firefox-esr", "firefox"],
    ["/Applications/Firefox.app/Contents/MacOS/firefox", "C:\\Program Files\\Mozilla Firefox\\firefox.exe"],
  );
}

/** Needs the npm packages. */
export async function ensureChromium() {
  if (findChromium()) return;
  const { chromium } = await import("@playwright/test");
  if (isProgram(chromium.executablePath())) return;

  announce("Installing Chromium with Playwright");
  if (attempt(process.execPath, [toolPath("@playwright/test", "playwright"), "install", "chromium"])) return;
  throw new Failure(
    [
      "The browser tests need Chromium or Chrome, which is not on PATH and could not be downloaded. Install it:",
      "  sudo apt-get install chromium-headless-shell   (Debian)",
      "  brew install --cask google-chrome              (macOS)",
      "or set PLANGROUND_CHROMIUM to the program's path.",
    ].join("\n"),
  );
}
