// Times three-pinata for scripts/compare-peers.
//
//   node pinata.js MESH.obj voronoi|slice PIECES
//
// It answers each line "CALLS" with "SECONDS PIECES", both summed over the seeds from 1 to CALLS.

import { readFileSync } from "node:fs";
import { performance } from "node:perf_hooks";
import { argv, stdin, stdout } from "node:process";
import { createInterface } from "node:readline";

import { DestructibleMesh, FractureOptions } from "@dgreenheck/three-pinata";
import { Mesh } from "three";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";

/**
 * Loads a mesh with shared vertices.
 * The loader gives each triangle its own vertices. Sharing them spares three-pinata most of its copying.
 * @param {string} path
 * @returns {import("three").BufferGeometry}
 */
function loadIndexed(path) {
  const text = readFileSync(path, "utf8");
  const [mesh, ...others] = new OBJLoader().parse(text).children;
  if (!(mesh instanceof Mesh) || others.length > 0) {
    throw new Error(`${path} must hold exactly one mesh`);
  }
  if (/^vn\s/m.test(text)) {
    return mergeVertices(mesh.geometry);
  }
  // The flat normals that the loader makes up would keep every vertex apart.
  const geometry = mergeVertices(mesh.geometry.deleteAttribute("normal"));
  geometry.computeVertexNormals();
  return geometry;
}

const [path, method, pieceCount] = argv.slice(2);
const whole = new DestructibleMesh(loadIndexed(path));

/**
 * Breaks the mesh once. The approximate Voronoi mode stays off, as by default, because it makes pieces that overlap.
 * @param {number} seed
 * @returns {number} how many pieces it made
 */
function fracture(seed) {
  const options = new FractureOptions({
    fractureMethod: method === "slice" ? "simple" : "voronoi",
    fragmentCount: Number(pieceCount),
    voronoiOptions: { mode: "3D" },
    seed,
  });
  return whole.fracture(options).length;
}

for await (const line of createInterface({ input: stdin })) {
  const calls = Number(line);
  let pieces = 0;
  const start = performance.now();
  for (let seed = 1; seed <= calls; seed++) {
    pieces += fracture(seed);
  }
  stdout.write(`${(performance.now() - start) / 1000} ${pieces}\n`);
}
