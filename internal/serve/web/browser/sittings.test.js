// Takes a study with a 50 MB video, a matrix and two sittings. It needs what study.test.js does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { inspect, next, servedWithMedia } from "./rig.js";

const { demur, browser } = await servedWithMedia("sittings.yaml");

test("a person begins on a phone, and comes back on a desktop after a restart", async () => {
  const phone = await browser.newPage({ viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true });
  await phone.goto(`${demur.address}?id=ann`);
  await phone.getByLabel("Yes, I agree").check();
  await next(phone);
  await phone.getByRole("group", { name: "Careful" }).getByRole("radio").nth(5).check();
  await phone.getByRole("group", { name: "Stubborn" }).getByRole("radio").nth(1).check();
  await phone.locator("video").evaluate((clip) => new Promise((ended) => Object.assign(clip, { onended: () => ended() }).play()));
  await inspect(phone, "sittings-first");
  await next(phone);
  await phone.getByText("part 1 of 2").waitFor();
  await phone.getByText("PART42").waitFor();
  await inspect(phone, "sittings-gap");
  const wayBack = await phone.locator(".key a").getAttribute("href");

  await demur.kill();
  await sleep(5000); // the study's gap
  await demur.start();
  const desktop = await browser.newPage({ colorScheme: "dark" });
  await desktop.goto(wayBack);
  await next(desktop);
  await desktop.getByRole("heading", { name: "Welcome back" }).waitFor();
  await inspect(desktop, "sittings-welcome");
  await next(desktop);
  await desktop.getByRole("radio").nth(3).check();
  await next(desktop);
  await desktop.getByText("DONE42").waitFor();
  await inspect(desktop, "sittings-end");

  const [first, second] = demur.ratings();
  assert.deepEqual([first.sitting, first.careful, first.stubborn, first.media_played], [1, 6, 2, "clip.mp4=1"]);
  assert.deepEqual([second.sitting, second.trust, second.participant, second.status], [2, 4, "ann", "completed"]);
  assert.ok(second.gap_hours_2 >= 0.001);
});
