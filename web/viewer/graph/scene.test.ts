import { describe, expect, test } from "vitest";
import { layoutProblems } from "../../../tests/viewer/layout-problems.ts";
import { arrange } from "./arrange.ts";
import { hitAt } from "./hit.ts";
import { resourceGraph } from "./resources.ts";
import { cellRect, lineage } from "./scene.ts";

const LANE = { width: 500, height: 260 };

/** `boxes` are [frame, type, count]; `parents` has each frame's parent. */
function pictureOf(boxes, edges = [], parents = []) {
  const frames = [];
  for (const [index, parent] of parents.entries()) {
    frames.push({
      name: `m${index}`,
      parent,
      address: `${parent === null ? "" : `${frames[parent].address}.`}module.m${index}`,
    });
  }
  const [address, box] = [[], []];
  const described = boxes.map(([frame, resourceType, cellCount], index) => {
    const own = `${frame === null ? "" : `${frames[frame].address}.`}${resourceType}.r${index}`;
    const firstCell = address.length;
    for (let nth = 0; nth < cellCount; nth++) {
      address.push(`${own}[${nth}]`);
      box.push(index);
    }
    return { address: own, resourceType, name: `r${index}`, isData: false, frame, firstCell, cellCount };
  });
  const joined = edges.map(([from, to]) => ({ from, to, kind: "reference" }));
  return { frames, boxes: described, cells: { address, box: Uint32Array.from(box) }, edges: joined };
}

function generate(seed, resources) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const [boxes, edges, parents, open] = [[], [], [], [null]];
  while (boxes.length < resources) {
    if (open.length > 1 && below(8) === 0) open.pop();
    while (open.length < 5 && below(10) === 0) open.push(parents.push(open.at(-1)) - 1);
    for (let count = boxes.length > 0 ? below(3) : 0; count > 0; count--) {
      edges.push([boxes.length - 1 - below(below(4) > 0 ? Math.min(10, boxes.length) : boxes.length), boxes.length]);
    }
    boxes.push([open.at(-1), `acme_${"x".repeat(1 + below(20))}`, [0, 1, 1, 1, 3, 6, 7, 40, 400][below(9)]]);
  }
  return pictureOf(boxes, edges, parents);
}

const sketchOf = (picture, folds = [], kept = null) => resourceGraph(picture, new Map(folds), kept, new Set());
const allOpen = (picture) => picture.frames.map(({ address }) => [address, false]);

function expectSound(picture, folds) {
  const scene = arrange(sketchOf(picture, folds), LANE);
  expect(layoutProblems(scene, scene.layout)).toEqual([]);
  const shown = scene.nodes.flatMap(({ cells }) => cells).sort((a, b) => a - b);
  expect(shown).toEqual([...picture.cells.address.keys()]);
  const strays = scene.nodes.filter(({ grid, cells, width, height }) => {
    const origin = { x: 0, y: 0 };
    const [right, last] = [Math.min(cells.length, grid.columns), cells.length].map((nth) =>
      cellRect(grid, origin, nth - 1),
    );
    return cells.length > 0 && (right.x + right.width > width || last.y + last.height > height);
  });
  expect(strays).toEqual([]);
  return scene;
}

describe("no boxes overlap, no edge dangles, and every instance is inside one box", () => {
  test.each([1, 2])("1,000 resources in nested modules, expanded and as first shown, seed %i", (seed) => {
    const picture = generate(seed, 1000);
    const whole = expectSound(picture, allOpen(picture));
    expect(whole.nodes.filter(({ kind }) => kind === "resource").length).toBeGreaterThan(800);
    expect(whole.edges.length).toBeGreaterThan(700);
    // The top level alone is crowded, so every module starts collapsed.
    expect(new Set(expectSound(picture).nodes.map(({ kind }) => kind))).toEqual(new Set(["resource", "collapsed"]));
  });

  test("small graphs, at every density", () => {
    const scenes = Array.from({ length: 25 }, (_, seed) => expectSound(generate(seed, 1 + seed)));
    expect(new Set(scenes.map(({ layerGap }) => layerGap)).size).toBe(3);
  });

  test("20,000 separate resources share a box for each type", () => {
    const picture = pictureOf(Array.from({ length: 20_000 }, (_, index) => [null, `acme_t${index % 3}`, 1]));
    expect(expectSound(picture).nodes.map(({ title }) => title)).toEqual(["acme_t0", "acme_t1", "acme_t2"]);
  });
});

test("a collapsed module takes over the edges of what it holds", () => {
  const picture = pictureOf(
    [
      [null, "a", 1],
      [0, "b", 2],
      [1, "c", 1],
      [null, "d", 1],
    ],
    [
      [0, 1],
      [0, 2],
      [1, 2],
      [2, 3],
    ],
    [null, 0],
  );
  const { nodes, edges } = sketchOf(picture, [["module.m0", true]]);
  expect(nodes.map(({ address, cells }) => `${address} ${cells.length}`)).toEqual(["a.r0 1", "module.m0 3", "d.r3 1"]);
  expect(edges.map(({ from, to }) => [from, to])).toEqual([
    [0, 1],
    [1, 2],
  ]);
});

test("order through resources that are left out for having no instance is kept", () => {
  const boxes = Array.from({ length: 40 }, (_, index) => [null, "a", index % 39 === 0 ? 1 : 0]);
  const { nodes, edges } = sketchOf(
    pictureOf(
      boxes,
      boxes.slice(1).map((_, from) => [from, from + 1]),
    ),
  );
  expect(edges.map(({ from, to }) => [nodes[from].address, nodes[to].address])).toEqual([["a.r0", "a.r39"]]);
});

test("a lineage has ancestors and descendants, but no siblings", () => {
  const edges = [
    [0, 1],
    [0, 2],
    [1, 3],
    [4, 3],
  ].map(([from, to]) => ({ from, to }));
  expect([...lineage([1], 5, edges)].sort()).toEqual([0, 1, 3]);
});

test("boxes keep their places until one of them changes", () => {
  const first = arrange(sketchOf(generate(1, 12)), LANE);
  expect(arrange(sketchOf(generate(1, 12)), { width: 500, height: 900 }, first).layout).toBe(first.layout);
  expect(arrange(sketchOf(generate(1, 13)), LANE, first).layout).not.toBe(first.layout);
});

test("a point finds the cell, the box or the edge that is drawn there", () => {
  const scene = arrange(
    sketchOf(
      pictureOf(
        [
          [null, "a", 1],
          [null, "b", 40],
        ],
        [[0, 1]],
      ),
    ),
    LANE,
  );
  const { rects, routes } = scene.layout;
  const at = (x, y) => hitAt(scene, x, y, 1)?.subject;
  const cell = cellRect(scene.nodes[1].grid, rects[1], 23);
  expect(at(cell.x + 3, cell.y + 3)).toEqual({ kind: "cell", index: 24 });
  expect(at(rects[1].x + 20, rects[1].y + 10)).toEqual({ kind: "box", index: 1 });
  const [route] = routes;
  expect(at((route[0] + route.at(-2)) / 2, (route[1] + route.at(-1)) / 2)).toEqual({ kind: "edge", index: 0 });
  expect(at(-50, -50)).toBeUndefined();
});
