// Opens a page in Chromium and waits until its title is "done". Then Playwright saves the traffic as a zip,
// and Chromium's own DevTools save it as a HAR.
const fs = require("node:fs");
const path = require("node:path");
const { chromium } = require("playwright-core");

// exportHar runs in the DevTools page, and does what their "Export HAR" button does.
async function exportHar() {
  const [HAR, Logs, Common] = await Promise.all(
    ["./models/har/har.js", "./models/logs/logs.js", "./core/common/common.js"].map((name) => import(name)),
  );
  let text = "";
  const stream = { write: async (chunk) => (text += chunk), close: async () => {} };
  const requests = Logs.NetworkLog.NetworkLog.instance().requests();
  await HAR.Writer.Writer.write(stream, requests, { sanitize: true }, new Common.Progress.Progress());
  return text;
}

async function main() {
  const [executablePath, url, folder] = process.argv.slice(2);
  const args = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  const profile = path.join(folder, "profile");
  const context = await chromium.launchPersistentContext(profile, {
    executablePath,
    args: [...args, "--remote-debugging-port=0", "--remote-allow-origins=*"],
    recordHar: { path: path.join(folder, "playwright.zip"), urlFilter: `${url}/**` },
    ignoreHTTPSErrors: true,
  });
  context.setDefaultTimeout(120_000);
  const page = await context.newPage();
  const session = await context.newCDPSession(page);
  const { targetInfo } = await session.send("Target.getTargetInfo");
  const [port] = fs.readFileSync(path.join(profile, "DevToolsActivePort"), "utf8").split("\n");
  const tools = await context.newPage();
  const socket = `127.0.0.1:${port}/devtools/page/${targetInfo.targetId}`;
  await tools.goto(`http://127.0.0.1:${port}/devtools/inspector.html?panel=network&ws=${socket}`);
  await tools.locator(".panel.network").waitFor();

  await page.goto(url);
  await page.waitForFunction("document.title === 'done'", null, { polling: 100 });
  await page.waitForLoadState("networkidle");
  fs.writeFileSync(path.join(folder, "chromium.har"), await tools.evaluate(exportHar));
  await context.close();
}

main();
