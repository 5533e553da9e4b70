/** Web Serial for src/bindings/browser/serial_ports.rs: it names the ports, keeps the wanted ones open, and holds what arrives. */

/**
 * @typedef {{
 *   isOpen: boolean, isWanted: boolean, failure?: string, received: Uint8Array[], waiting: number, stop?: () => void,
 *   port?: SerialPort, writer?: WritableStreamDefaultWriter<Uint8Array>, work: Promise<unknown>
 * }} Wire One link, with how many jobs are waiting for its port, and the last of them
 */

const VENDOR = 0x0617;
const ROBOT = 0x000a;
const DONGLE = 0x000c;
export const THYMIO_IDS = [ROBOT, DONGLE].map((usbProductId) => ({ usbVendorId: VENDOR, usbProductId }));

const SETTINGS = { baudRate: 115_200, bufferSize: 65_536 };
/** A Thymio drops what it is sent just after its port opens. */
const SETTLE_MS = 200;
/** A drawer whose tab has just been reloaded must have stopped before it is asked to describe itself by radio. */
const QUIET_ON_A_DONGLE_MS = 1200;
const REOPEN_MS = 250;
/** A port's first opening is tried for two seconds, since its last user may only just have let go. */
const FIRST_TRIES = 8;
/** For the last write to leave, before the port is closed. */
const LAST_WRITE_MS = 50;
/** More writes than this are lost, which the conversation is made to survive. */
const QUEUE = 64;

/** @type {Map<string, SerialPort>} */
const ports = new Map();
/** @type {Map<string, Wire>} */
const wires = new Map();
let onNews = () => {};

/** @param {number} milliseconds */
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Ports have no names here. One that is plugged in again takes the place of a lost one of its kind, if there is any. */
function nameFor(/** @type {SerialPort} */ port) {
  const kind = port.getInfo().usbProductId === DONGLE ? "web-serial-dongle-" : "web-serial-cable-";
  const numbered = Array.from({ length: ports.size + 1 }, (_, index) => kind + (index + 1));
  return /** @type {string} */ ([...wires.keys(), ...numbered].find((name) => name.startsWith(kind) && !ports.has(name)));
}

export async function listPorts() {
  const isThymio = (/** @type {SerialPort} */ port) => {
    const { usbVendorId, usbProductId } = port.getInfo();
    return usbVendorId === VENDOR && (usbProductId === ROBOT || usbProductId === DONGLE);
  };
  // It is refused in a frame of another site that has not allowed it.
  const present = (await navigator.serial.getPorts().catch(() => [])).filter(isThymio);
  for (const [name, port] of ports) if (!present.includes(port)) ports.delete(name);
  for (const port of present) if (![...ports.values()].includes(port)) ports.set(nameFor(port), port);
}

/** @param {() => void} listener for when bytes have arrived */
export async function watchPorts(listener) {
  if (!("serial" in navigator)) return;
  onNews = listener;
  for (const type of ["connect", "disconnect"]) navigator.serial.addEventListener(type, listPorts);
  await listPorts();
}

/**
 * @param {SerialPort} port
 * @param {boolean} dataTerminalReady
 */
async function setDtr(port, dataTerminalReady) {
  try {
    // RTS goes low first: high beside a low DTR, it puts a dongle into its configuration mode.
    await port.setSignals({ requestToSend: false });
    await port.setSignals({ dataTerminalReady });
  } catch (error) {
    console.debug("cannot set DTR, as on any pseudo-terminal", error);
  }
}

/**
 * Reads until the port is lost or no longer wanted, and closes it.
 * @param {Wire} wire
 * @param {SerialPort} port that has just been opened
 */
async function carry(wire, port) {
  await setDtr(port, true);
  await sleep(port.getInfo().usbProductId === DONGLE ? QUIET_ON_A_DONGLE_MS : SETTLE_MS);
  const [reader, writer] = [port.readable?.getReader(), port.writable?.getWriter()];
  if (reader && writer) {
    Object.assign(wire, { port, writer, isOpen: true, received: [], stop: () => reader.cancel().catch(console.debug) });
    while (wire.isWanted) {
      const { value } = await reader.read().catch(() => ({ value: undefined }));
      if (!value) break;
      wire.received.push(value);
      onNews();
    }
    wire.isOpen = false;
    await sleep(LAST_WRITE_MS);
  }
  // Any of these fails on a port that was unplugged. Aborting gives up writes that a robot no longer takes.
  await Promise.allSettled([reader?.cancel(), writer?.abort()]);
  reader?.releaseLock();
  writer?.releaseLock();
  await port.close().catch(console.debug);
}

/**
 * @param {string} name
 * @param {Wire} wire
 */
async function keepWireOpen(name, wire) {
  let triesLeft = FIRST_TRIES;
  while (wire.isWanted) {
    try {
      const port = ports.get(name);
      if (!port) throw new Error("not plugged in");
      await port.open(SETTINGS);
      triesLeft = 0;
      await carry(wire, port);
    } catch (error) {
      if (--triesLeft === 0) wire.failure = /** @type {Error} */ (error).message;
    }
    await sleep(REOPEN_MS);
  }
}

/** @param {string[]} names Those that are open stay open, and all others are closed. */
export function keepOpen(names) {
  for (const [name, wire] of wires) {
    // One that is lost is opened anew, so that a new conversation hears why it cannot be.
    if (names.includes(name) && wire.isOpen) continue;
    wire.isWanted = false;
    wire.stop?.();
    wires.delete(name);
  }
  for (const name of names.filter((name) => !wires.has(name))) {
    const wire = { isOpen: false, isWanted: true, received: [], waiting: 0, work: Promise.resolve() };
    wires.set(name, wire);
    keepWireOpen(name, wire);
  }
}

/**
 * Does one job at a time. A job that fails has lost the port, and reading notices that.
 * @param {string} name
 * @param {(port: SerialPort, writer: WritableStreamDefaultWriter<Uint8Array>) => Promise<unknown>} job
 */
function enqueue(name, job) {
  const wire = wires.get(name);
  if (!wire?.isOpen || !wire.port || !wire.writer || wire.waiting >= QUEUE) return;
  const { port, writer, stop } = wire;
  wire.waiting++;
  wire.work = wire.work.then(() => job(port, writer)).catch(stop).finally(() => wire.waiting--);
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export function write(name, bytes) {
  enqueue(name, (_, writer) => writer.write(bytes));
}

/** Lowering and raising DTR empties the robot's queues. */
export function flush(/** @type {string} */ name) {
  enqueue(name, async (port) => {
    await setDtr(port, false);
    await sleep(SETTLE_MS / 4);
    await setDtr(port, true);
    await sleep(SETTLE_MS);
  });
}

/** @param {string} name */
export function read(name) {
  return Uint8Array.from(wires.get(name)?.received.splice(0).flatMap((chunk) => [...chunk]) ?? []);
}

/** @param {string} name */
export function takeFailure(name) {
  const wire = wires.get(name);
  const failure = wire?.failure;
  delete wire?.failure;
  return failure;
}

/** @param {string} name */
export function isOpen(name) {
  return wires.get(name)?.isOpen ?? false;
}

/** @param {string} name */
export function isDongle(name) {
  return ports.has(name) ? name.includes("dongle") : undefined;
}

export function pluggedPorts() {
  return [...ports.keys()];
}
