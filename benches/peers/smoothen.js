// Times PathFinding.js on a case from standard input. The formats are in benches/search/peers/cells.rs.
const { Grid, Util } = require("pathfinding");

const words = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).values();
const word = () => words.next().value;
const several = (make) => Array.from({ length: Number(word()) }, make);

const [rows, cols] = [Number(word()), Number(word())];
const grid = new Grid(cols, rows, Array.from({ length: rows }, () => [...word()].map((cell) => Number(cell === "#"))));
const routes = several(() => several(() => [Number(word()), Number(word())].reverse()));

// The best of several rounds, so that the just-in-time compiler has done its work.
let best = Infinity;
let answers;
for (const end = performance.now() + 1000; performance.now() < end; ) {
  const before = performance.now();
  answers = routes.map((route) => (route.length > 1 ? Util.smoothenPath(grid, route) : route));
  best = Math.min(best, (performance.now() - before) / 1000);
}
console.log([best, ...answers.map((answer) => answer.map(([x, y]) => `${y} ${x}`).join(" "))].join("\n"));
