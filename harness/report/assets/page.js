// Builds the plots and the details of a run. Data only ever becomes text nodes and numbers.
"use strict";

const { problems, shelf } = JSON.parse(document.getElementById("data").textContent);
const WIDTH = 640;
const MOST_NAMED_ROWS = 30;

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const figure = (caption, ...body) => html("figure", {}, html("figcaption", {}, caption), ...body);
const beside = (...figures) => html("div", { class: "beside" }, ...figures);
const duration = (ms) => (ms < 1000 ? `${+ms.toFixed(1)} ms` : `${+(ms / 1000).toFixed(2)} s`);

function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${+(bytes / 1024 ** power).toFixed(1)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

// Details of one run

function textFigure(title, number, markedLine) {
  const file = shelf[number];
  if (!file) return null;
  const lines = file.lines.map((line, index) =>
    html(file.first_line + index === markedLine ? "mark" : "span", {}, line + "\n"));
  const from = file.first_line > 1 ? `from line ${file.first_line} ` : "";
  const note = html("span", { class: "facts" }, file.is_cut && ` (${from}of ${size(file.size_bytes)})`);
  return figure([title, note], html("pre", {}, lines.length ? lines : "(empty)"));
}

// Numbers are shaded by their rank among the cells, and other cells get a hue each.
function palette(grids) {
  const values = [...new Set(grids.flatMap((grid) => grid.cells.flat()))];
  const isNumeric = values.filter((value) => !isNaN(value)).length > values.length / 2;
  values.sort(isNumeric ? (a, b) => (+a || 0) - (+b || 0) : undefined);
  return new Map(values.map((value, rank) => [value, isNumeric
    ? `hsl(210 70% ${98 - (38 * rank) / Math.max(values.length - 1, 1)}%)`
    : `hsl(${(rank * 137) % 360} 55% 82%)`]));
}

function gridFigure(title, grid, colours, other) {
  const both = [...grid.cells, ...(other ? other.cells : [])];
  const rows = Math.max(grid.cells.length, other ? other.cells.length : 0);
  const columns = Math.max(...both.map((row) => row.length));
  const letters = Math.max(1, ...both.flat().map((cell) => cell.length));
  const hasText = columns * (letters * 7 + 12) <= 420;
  const height = hasText ? 20 : Math.max(9, Math.min(20, Math.floor(400 / columns)));
  const width = hasText ? Math.max(20, letters * 7 + 12) : height;
  const cells = [], marks = [];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const value = grid.cells[row]?.[column];
      const box = { x: 2 + column * width, y: 2 + row * height, width: width - 1, height: height - 1 };
      const tip = `row ${grid.row + row}, column ${grid.column + column}: ${value ?? "missing"}`;
      cells.push(svg("rect", { ...box, fill: colours.get(value) ?? "#fff" }, svg("title", {}, tip)));
      const centre = { x: box.x + width / 2, y: box.y + height / 2, "pointer-events": "none" };
      if (hasText) cells.push(svg("text", { class: "cell", ...centre }, value));
      if (other && value !== other.cells[row]?.[column]) marks.push(svg("rect", { class: "differs", ...box }));
    }
  }
  const corner = grid.row + grid.column > 2 && ` (from row ${grid.row}, column ${grid.column})`;
  const frame = { width: columns * width + 4, height: rows * height + 4, role: "img" };
  return figure([title, html("span", { class: "facts" }, corner)], svg("svg", frame, cells, marks));
}

function evidence(details) {
  const { difference, message, stderr } = details;
  const given = shelf[details.inputGrid], pair = shelf[details.grids];
  const colours = pair && palette(pair);
  const drawing = shelf[details.drawing];
  const caret = difference && " ".repeat(10 + difference.offset) + "^";
  return [
    message && html("pre", {}, message),
    difference && html("pre", {}, `expected  ${difference.expected}\ngot       ${difference.got}\n${caret}`),
    drawing ? beside(html("img", { src: drawing, alt: "The problem's drawing of this failure" })) : beside(
      given && gridFigure("input", given, palette([given])),
      pair && gridFigure("expected", pair[0], colours, pair[1]),
      pair && gridFigure("got", pair[1], colours, pair[0])),
    beside(
      textFigure("input", details.input),
      textFigure("expected", details.expected),
      textFigure("got", details.got, difference?.line),
      textFigure("dialogue (> from the solution)", details.dialogue)),
    stderr && figure("the end of stderr", html("pre", {}, stderr)),
  ];
}

function detailsOf(problem, submission, column) {
  const badge = (verdict) => html("b", { class: verdict }, verdict);
  const parts = submission.surprises.map((text) => html("p", {}, `Not as expected: ${text}`));
  if (!submission.runs.length) {
    const heading = html("h2", {}, badge(submission.verdict), ` ${submission.source}`);
    return [heading, parts, html("pre", {}, submission.message)];
  }
  const [verdict, ms, kib, details = {}] = submission.runs[column];
  const test = problem.tests[column];
  const facts = verdict === "SKIPPED" ? [] : [duration(ms), size(kib * 1024)];
  facts.push(`input of ${size(test.bytes)}`, test.recipe, details.worker && `on ${details.worker}`);
  const stress = submission.stress;
  return [
    html("h2", {}, badge(verdict), ` ${submission.source} on test ${column + 1}, ${test.name}`),
    html("p", { class: "facts" }, facts.filter(Boolean).join(" · ")),
    parts,
    evidence(details),
    stress ? [html("h2", {}, badge(stress.verdict), " found by stress"), ...evidence(stress)] : [],
  ];
}

// Plots. A passing run is a circle and a failing one a square, so that neither needs colour.

function dot(x, y, verdict, tip, choose) {
  const title = svg("title", {}, tip);
  const node = verdict === "AC"
    ? svg("circle", { cx: x, cy: y, r: 3, class: "dot AC" }, title)
    : svg("rect", { x: x - 3.5, y: y - 3.5, width: 7, height: 7, class: `dot ${verdict}` }, title);
  node.addEventListener("click", choose);
  return node;
}

const timed = (submission) => submission.runs
  .map(([verdict, ms], column) => ({ verdict, ms, column }))
  .filter((run) => run.verdict !== "SKIPPED");

function limitPlot(problem, choose) {
  const { submissions } = problem;
  const isNamed = submissions.length <= MOST_NAMED_ROWS;
  const left = isNamed ? 160 : 40, step = isNamed ? 20 : 240 / submissions.length;
  const folders = submissions[0].source.split("/").map((_, end, parts) => parts.slice(0, end).join("/") + "/");
  const shared = folders.findLast((folder) => submissions.every((one) => one.source.startsWith(folder))) ?? "";
  const bottom = 10 + step * submissions.length;
  const x = (share) => left + (Math.min(share, 2.1) / 2.1) * (WIDTH - left - 10);
  const parts = [0, 0.5, 1, 1.5, 2].flatMap((share) => [
    svg("line", { x1: x(share), x2: x(share), y1: 4, y2: bottom, class: share === 1 ? "edge" : "rule" }),
    svg("text", { x: x(share), y: bottom + 14, "text-anchor": "middle" }, share === 1 ? "limit" : `${share}×`),
  ]);
  submissions.forEach((submission, row) => {
    const y = 10 + step * (row + 0.5), runs = timed(submission).sort((a, b) => a.ms - b.ms);
    if (isNamed) {
      const name = submission.source.slice(shared.length).slice(-24);
      parts.push(svg("text", { x: left - 8, y: y + 4, "text-anchor": "end" }, name));
    } else if (row % Math.ceil(submissions.length / 6) === 0) {
      parts.push(svg("text", { x: left - 8, y: y + 4, "text-anchor": "end" }, `${row + 1}`));
    }
    for (const run of runs.slice(isNamed ? -200 : -1)) {
      const tip = `${submission.source}: ${run.verdict}, ${duration(run.ms)}`;
      parts.push(dot(x(run.ms / submission.limit), y, run.verdict, tip, () => choose(row, run.column)));
    }
  });
  const caption = `Time against the limit: ${isNamed ? "each run" : "the slowest run of each, by rank"}`;
  return [html("figcaption", {}, caption), svg("svg", { viewBox: `0 0 ${WIDTH} ${bottom + 22}` }, parts)];
}

function sizePlot(problem, row, choose) {
  const submission = problem.submissions[row], runs = timed(submission);
  const left = 56, bottom = 230;
  const largest = problem.tests.reduce((most, test) => Math.max(most, test.bytes), 16);
  const top = runs.reduce((most, run) => Math.max(most, run.ms), 4) * 1.1;
  const x = (bytes) => left + (Math.log(Math.max(bytes, 1)) / Math.log(largest)) * (WIDTH - left - 24);
  const y = (ms) => bottom - (ms / top) * (bottom - 8);
  const parts = [];
  for (let bytes = 1; bytes <= largest; bytes *= largest > 65536 ? 16 : 4) {
    parts.push(svg("text", { x: x(bytes), y: bottom + 16, "text-anchor": "middle" }, size(bytes)));
  }
  const unit = 10 ** Math.floor(Math.log10(top / 2));
  const tick = unit * ([1, 2, 5].find((factor) => top / (unit * factor) <= 6) ?? 10);
  for (let ms = 0; ms <= top; ms += tick) {
    parts.push(svg("line", { x1: left, x2: WIDTH, y1: y(ms), y2: y(ms), class: "rule" }));
    parts.push(svg("text", { x: left - 6, y: y(ms) + 4, "text-anchor": "end" }, duration(ms)));
  }
  if (submission.limit <= top) {
    parts.push(svg("line", { x1: left, x2: WIDTH, y1: y(submission.limit), y2: y(submission.limit), class: "edge" }));
  }
  for (const run of runs) {
    const test = problem.tests[run.column], tip = `${test.name}: ${run.verdict}, ${duration(run.ms)}`;
    parts.push(dot(x(test.bytes), y(run.ms), run.verdict, tip, () => choose(row, run.column)));
  }
  const caption = `Time against input size: ${submission.source}`;
  return [html("figcaption", {}, caption), svg("svg", { viewBox: `0 0 ${WIDTH} ${bottom + 24}` }, parts)];
}

// The table

function enliven(section, problem) {
  const body = section.querySelector("tbody");
  if (!body) return;
  const rows = [...body.rows];
  const firstRun = section.querySelectorAll("thead th:not(.test)").length;
  const show = (selector, parts) =>
    section.querySelector(selector).replaceChildren(...parts.flat().filter(Boolean));
  const isFailure = ([verdict]) => verdict !== "AC" && verdict !== "SKIPPED";
  const firstFailure = (row) => Math.max(problem.submissions[row].runs.findIndex(isFailure), 0);
  let at = [0, 0];

  function choose(row, column) {
    at = [row, column];
    for (const node of body.querySelectorAll(".chosen")) node.classList.remove("chosen");
    rows[row].classList.add("chosen");
    rows[row].cells[firstRun + column]?.classList.add("chosen");
    show(".details", detailsOf(problem, problem.submissions[row], column));
    show(".size", sizePlot(problem, row, choose));
  }

  body.addEventListener("click", (event) => {
    const cell = event.target.closest("td, th"), row = rows.indexOf(cell?.parentNode);
    if (row >= 0) choose(row, cell.cellIndex < firstRun ? firstFailure(row) : cell.cellIndex - firstRun);
  });
  section.querySelector(".scroll").addEventListener("keydown", (event) => {
    const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!move) return;
    event.preventDefault();
    let row = at[0] + move[0];
    while (move[0] && rows[row]?.hidden) row += move[0];
    const column = Math.max(0, Math.min(at[1] + move[1], problem.tests.length - 1));
    if (rows[row]) choose(row, column);
    body.querySelector("td.chosen")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  section.querySelector("input").addEventListener("input", (event) => {
    const wanted = event.target.value.toLowerCase();
    rows.forEach((row, index) => {
      row.hidden = !problem.submissions[index].source.toLowerCase().includes(wanted);
    });
  });

  // It opens on a surprise, or else on a wrong answer, which has the most to show.
  const tests = [(one) => one.surprises.length, (one) => one.verdict === "WA", (one) => one.verdict !== "AC"];
  const first = tests.map((test) => problem.submissions.findIndex(test)).find((row) => row >= 0) ?? 0;
  show(".limit", limitPlot(problem, choose));
  choose(first, firstFailure(first));
}

document.querySelectorAll(".problem").forEach((section, index) => enliven(section, problems[index]));
