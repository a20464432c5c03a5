// One server with the fixtures and one browser for a file of tests.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { storeFixtures } from "./fixtures.js";
import { launchBrowser, openPage, startServer } from "./harness.js";

export function suite() {
  const shared = {};
  before(async () => {
    shared.server = await startServer();
    shared.browser = await launchBrowser();
    await storeFixtures(shared.server);
  });
  after(() => Promise.all([shared.browser?.close(), shared.server?.stop()]));

  /** A test whose `open` gives pages, none of which may log an error. */
  return (name, body) =>
    test(name, async () => {
      const pages = [];
      async function open(fragment, { server = shared.server, ...options } = {}) {
        pages.push(await openPage(shared.browser, server, fragment, options));
        return pages.at(-1);
      }
      try {
        await body({ open, server: shared.server });
      } finally {
        await Promise.all(pages.map((page) => page.context().close()));
        assert.deepEqual(
          pages.flatMap((page) => page.faults),
          [],
        );
      }
    });
}
