// Processes and models with invented costs, whose answers can be worked out by hand.

import { readFile } from "node:fs/promises";

import { repositoryFile } from "./harness.js";

/**
 * With n = rows × copies, `laptop` takes 1 + 0.01 n ms and `cluster` 100 + 0.001 n ms, so they break even at
 * n = 11,000. Reading is free, and nothing can be transferred. By price, `laptop` always wins.
 */
function duel({ process = "duel", laptop = "laptop", cluster = "cluster", rows = "rows", work = "work" } = {}) {
  return {
    process: {
      name: process,
      parameters: {
        [rows]: { min: 10, max: 1e6, scale: "log", default: 1000 },
        kept: { min: 0, max: 1, default: 0.5 },
        copies: { min: 1, max: 100, scale: "log", default: 1 },
      },
      operators: [
        { id: "read", kind: "receive", rows: `${rows} * copies`, width: 8 },
        { id: work, kind: "selection", inputs: ["read"], selectivity: "kept" },
      ],
    },
    model: {
      systems: {
        [laptop]: {
          type: "local",
          price_per_hour: 1,
          operators: { receive: { fixed: 0 }, selection: { fixed: 1, in: 0.01 } },
        },
        [cluster]: {
          type: "remote",
          price_per_hour: 50,
          operators: { receive: { fixed: 0 }, selection: { fixed: 100, in: 0.001 } },
        },
      },
    },
  };
}

export const DUEL = { process: "duel", model: "duel", x: "rows", y: "kept" };
export const STAR = { process: "star-join", model: "eight-systems", x: "a", y: "s" };

/** Names that would break out of markup, a URL or a shell's quotes if they were not kept as text. */
export const ODD_NAMES = {
  process: `a&b" <i> it's`,
  laptop: "<script>window.ran=1</script>",
  cluster: `a&b"' $(touch ran) \`id\``,
  work: "<img src=x onerror=ran=1>",
};
export const ODD = { ...DUEL, process: ODD_NAMES.process, model: "odd" };

const LONG_NAMES = {
  process: "夜間の注文集計-ежедневная-сверка-заказов-with-a-very-long-name",
  laptop: "東京データセンターの分析用データベース（読み取り専用レプリカ）",
  cluster: "Хранилище-данных-отдела-аналитики-eu-central-1-production-cluster",
  rows: "number_of_order_lines_received_from_all_regional_warehouses",
  work: "تصفية_الطلبات_الحديثة_keep_only_the_orders_of_the_last_quarter",
};
export const LONG = { process: LONG_NAMES.process, model: "long", x: LONG_NAMES.rows, y: "kept" };

export async function storeFixtures(server) {
  const put = (collection, name, body) => server.call("PUT", `/${collection}/${encodeURIComponent(name)}`, body);
  for (const [name, { process, model }] of Object.entries({
    duel: duel(),
    odd: duel(ODD_NAMES),
    long: duel(LONG_NAMES),
  })) {
    await put("processes", process.name, process);
    await put("models", name, model);
  }
  await put("processes", STAR.process, await readFile(repositoryFile("samples/examples/star-join.yaml"), "utf8"));
  await put("models", STAR.model, await readFile(repositoryFile("samples/examples/eight-systems.model.yaml"), "utf8"));
}
