// Takes a study with pictures, a sound and a 50 MB video. It needs what study.test.js does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { inspect, next, servedWithMedia } from "./rig.js";

const { demur, browser } = await servedWithMedia("media.yaml");

async function consent(t, id, options, beforeStory = () => {}) {
  const page = await (await browser.newContext(options)).newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
  t.after(() => page.context().close().then(() => assert.deepEqual(faults, [])));
  await page.goto(`${demur.address}?id=${id}`);
  await page.getByLabel("Yes, I agree").check();
  await inspect(page, `${id}-consent`);
  await beforeStory(page);
  await next(page);
  return page;
}

const playFrom = (page, seconds) => page.locator("video").evaluate((clip, from) => new Promise((ended) => {
  Object.assign(clip, { currentTime: from, onended: () => ended() }).play();
}), seconds);

async function finish(page, id) {
  await page.getByLabel("A robot on wheels").check();
  await playFrom(page, 0);
  await next(page);
  await page.getByText("DONE42").waitFor();
  return demur.ratings().find((row) => row.participant === id);
}

test("a video must be played, and not skipped, on a phone with no finding by axe", async (t) => {
  const page = await consent(t, "phone", { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true });
  await page.getByLabel("A robot on wheels").check();
  await playFrom(page, 1.5);
  await page.click("button.main");
  await page.getByRole("alert").getByText("Please play all").waitFor();
  assert.equal(await page.locator("video").evaluate((clip) => clip.textTracks[0].cues[0].text), "A steady tone");
  await page.locator("audio").evaluate((clip) => clip.play());
  await page.locator(".cues").getByText("A steady tone").waitFor();
  await inspect(page, "phone-clips");
  const row = await finish(page, "phone");
  assert.equal(row.media_shown, "clip.mp4=browser|humanoid.svg=browser|tone.wav=browser|wheeled.svg=browser");
  assert.match(row.media_played, /^clip.mp4=1\|tone.wav=(1|0\.\d+)$/);
});

test("the clock waits for the pictures, and one that fails is described and recorded", async (t) => {
  let release, pictures = 0;
  const held = new Promise((resolve) => (release = resolve));
  const page = await consent(t, "slow", {}, (page) => page.route("**/media/*", async (route) => {
    if (route.request().resourceType() !== "image") return route.continue();
    await held;
    return pictures++ ? route.continue() : route.abort();
  }));
  await sleep(1000);
  assert.ok(await page.locator("#whole").isHidden());
  const released = Date.now();
  release();
  await page.getByText("[A robot with a human shape]").waitFor();
  await page.getByLabel("A robot on wheels").check();
  const longest = Date.now() - released;
  const row = await finish(page, "slow");
  assert.ok(row.which_ms > 0 && row.which_ms <= longest, `${row.which_ms} ms, of at most ${longest}`);
  assert.match(row.media_shown, /humanoid.svg=failed/);
});
