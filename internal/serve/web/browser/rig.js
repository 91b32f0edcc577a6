// A server that can be killed, a slow connection to it, and the check of a page.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, copyFileSync, cpSync, mkdtempSync, rmSync, statSync, truncateSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import axe from "axe-core";

import { chromium } from "playwright-core";

export const programPath = (name) => execFileSync("sh", ["-c", `command -v ${name}`]).toString().trim();

// A linear congruential generator, with the constants of Numerical Recipes.
export function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export class Demur {
  folder = mkdtempSync(join(tmpdir(), "demur-browser-"));

  constructor(study, ...flags) {
    this.args = ["serve", fileURLToPath(new URL(`../../testdata/${study}`, import.meta.url)), "--json", ...flags];
  }

  // Serves a copy of the study, beside pictures, a sound and a 50 MB video.
  addMedia() {
    for (const folder of ["../../../kit/media/testdata", "../../../../study/pictures"]) cpSync(new URL(folder, import.meta.url), this.folder, { recursive: true });
    copyFileSync(this.args[1], (this.args[1] = join(this.folder, "study.yaml")));
    // A box that players skip fills the video up.
    const [video, box] = [join(this.folder, "clip.mp4"), Buffer.from("....free")];
    box.writeUInt32BE(50e6 - statSync(video).size);
    appendFileSync(video, box);
    truncateSync(video, 50e6);
  }

  async start() {
    const port = this.address ? new URL(this.address).port : "0";
    this.process = spawn("demur", [...this.args, "--http", port], { cwd: this.folder, stdio: ["ignore", "pipe", "ignore"] });
    const [said] = await Promise.race([once(this.process.stdout, "data"), once(this.process, "exit")]);
    assert.equal(this.process.exitCode, null, "demur serve ended");
    this.address = JSON.parse(said).http;
  }

  async kill() {
    this.process.kill("SIGKILL");
    await once(this.process, "exit");
  }

  async remove() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  ratings() {
    return JSON.parse(execFileSync("demur", ["export", "--format", "json", "--item-times"], { cwd: this.folder, stdio: "pipe", maxBuffer: 1 << 26 })).ratings;
  }
}

// While the server is away, a script's request fails, and a page's is sent again as a person would.
export async function slowConnection(target, delay) {
  const proxy = createServer(async (from, to) => {
    const body = await buffer(from).catch(() => undefined);
    const wait = delay();
    await sleep(wait / 2);
    while (body && !to.destroyed) {
      try {
        const [reply] = await once(request(new URL(from.url, target), { method: from.method, headers: from.headers, agent: false }).end(body), "response");
        const content = await buffer(reply);
        await sleep(wait / 2);
        return to.writeHead(reply.statusCode, reply.headers).end(content);
      } catch {
        if (body.includes("do=draft")) return to.writeHead(502).end();
        await sleep(200);
      }
    }
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return { address: `http://127.0.0.1:${proxy.address().port}/`, close: () => proxy.close().closeAllConnections() };
}

export async function inspect(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate(() => window.axe.run());
  assert.ok(passes.length > 10, "axe checked too little");
  assert.deepEqual(violations.map((v) => `${name}: ${v.id} (${v.impact}) at ${v.nodes[0].html}`), []);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth), `${name} scrolls sideways`);
}

/** Serves a study with its media and opens Chromium, both until the file's tests are done. */
export async function servedWithMedia(study) {
  const demur = new Demur(study);
  after(() => demur.remove());
  demur.addMedia();
  await demur.start();
  const browser = await chromium.launch({ executablePath: programPath("chromium") });
  after(() => browser.close());
  return { demur, browser };
}

export const next = (page) => Promise.all([page.waitForEvent("domcontentloaded"), page.click("button.main")]);
