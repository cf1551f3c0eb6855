// Does what the input's first line says, then prints "ok". The second line is the argument.
const fs = require("fs");

const MIB = 1 << 20;
const start = Buffer.alloc(4096);
const [mode, text] = start.toString("utf8", 0, fs.readSync(0, start)).split("\n");
const n = Number(text);
const kept = [];

function descend(depth) {
  return depth === 0 ? 0 : descend(depth - 1) + 1;
}

function spin() {
  for (const start = Date.now(); Date.now() < start + 20000; );
}

function inThread(code) {
  const { Worker } = require("worker_threads");
  return new Worker(code, { eval: true, resourceLimits: { stackSizeMb: 256 } });
}

function attempt(flag) {
  try {
    fs.openSync(text, flag);
    console.log("allowed");
  } catch (denied) {
    console.error(denied.code);
  }
}

const modes = {
  allocate: () => kept.push(new Float64Array(Math.min((n * MIB) / 8, 2 ** 32)).fill(1, 0, 2 ** 27)),
  grow() {
    for (let i = 0; i < n * 16; i++) kept.push(new Array(MIB / 128).fill(0.5));
  },
  churn() {
    for (let i = 0; i < n * 16; i++) kept[i % 1200] = new Array(MIB / 128).fill(i);
  },
  reserve: () => (new Uint8Array(n * MIB)[n] = 1),
  recurse: () => descend(n) === n || process.exit(99),
  recurse_in_thread: () => inThread(`${descend}; descend(${n})`),
  sleep: () => setTimeout(() => {}, n * 1000),
  spin,
  spin_in_threads() {
    for (let i = 0; i < n; i++) inThread(`${spin}; spin()`);
  },
  flood() {
    for (let i = 0; i < n * 16; i++) console.log(" ".repeat(MIB / 16));
  },
  chatter() {
    for (let i = 0; i < n * 16; i++) console.error(" ".repeat(MIB / 16));
  },
  exit() {
    console.error("last words");
    process.exit(n);
  },
  crash() {
    throw new Error("last words");
  },
  garble: () => process.stdout.write(Buffer.from("\xff\x1b[2J", "latin1")),
  shell: () => require("child_process").execSync(text, { stdio: "inherit" }),
  read: () => attempt("r"),
  write: () => attempt("w"),
  connect() {
    const link = require("net").connect(n, "127.0.0.1", () => {
      console.log("allowed");
      link.destroy();
    });
    link.on("error", (denied) => console.error(denied.code));
  },
};
modes[mode]?.();
process.stdout.write(mode === "crlf" ? "ok\r\n" : "ok\n");
