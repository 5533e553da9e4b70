/**
 * The Web Serial backend of src/bindings/browser/serial_ports.rs. It names the ports, keeps the requested ones open,
 * and buffers the bytes that they receive.
 */

/**
 * The state of one serial link. `waiting` counts the operations queued for its port, and `work` is the promise of the
 * last of them.
 * @typedef {{
 *   isOpen: boolean, isWanted: boolean, failure?: string, received: Uint8Array[], waiting: number, stop?: () => void,
 *   port?: SerialPort, writer?: WritableStreamDefaultWriter<Uint8Array>, work: Promise<unknown>
 * }} Wire
 */

const VENDOR = 0x0617;
const ROBOT = 0x000a;
const DONGLE = 0x000c;
export const THYMIO_IDS = [ROBOT, DONGLE].map((usbProductId) => ({ usbVendorId: VENDOR, usbProductId }));

const SETTINGS = { baudRate: 115_200, bufferSize: 65_536 };
/** How long to wait after opening a port, because a Thymio drops the bytes that it receives just after the opening. */
const SETTLE_MS = 200;
/**
 * How long to wait after opening a dongle's port. After a reload of the tab, the drawer must have time to stop before
 * it is asked for its description over the radio.
 */
const QUIET_ON_A_DONGLE_MS = 1200;
const REOPEN_MS = 250;
/**
 * How many attempts are made to open a port for the first time before a failure is reported. They span about two
 * seconds, because the port's previous user may only just be closing it.
 */
const FIRST_TRIES = 8;
/** How long to wait before closing a port, so that the last write can be transmitted. */
const LAST_WRITE_MS = 50;
/** The maximum number of queued operations for a port. Further writes are dropped, which the protocol tolerates. */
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

/**
 * Returns a name for a port, since Web Serial provides none. A newly plugged port reuses the name of a lost link of the
 * same kind (cable or dongle), if there is one.
 */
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
  // `getPorts` rejects in a cross-origin iframe that is not allowed serial access. Treat that as having no ports.
  const present = (await navigator.serial.getPorts().catch(() => [])).filter(isThymio);
  for (const [name, port] of ports) if (!present.includes(port)) ports.delete(name);
  for (const port of present) if (![...ports.values()].includes(port)) ports.set(nameFor(port), port);
}

/**
 * Starts tracking which Thymio ports are plugged in.
 * @param {() => void} listener called whenever bytes have arrived on a port
 */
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
    // Lower RTS first, because RTS high together with DTR low puts a dongle into its configuration mode.
    await port.setSignals({ requestToSend: false });
    await port.setSignals({ dataTerminalReady });
  } catch (error) {
    console.debug("cannot set DTR, as on any pseudo-terminal", error);
  }
}

/**
 * Reads from a port until the port is lost or no longer wanted, and then closes the port.
 * @param {Wire} wire
 * @param {SerialPort} port a port that has just been opened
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
  // Each of these calls fails on an unplugged port. Aborting the writer discards writes that the robot does not accept.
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

/**
 * Sets which ports are kept open. Ports in `names` that are already open stay open, and all others are closed.
 * @param {string[]} names
 */
export function keepOpen(names) {
  for (const [name, wire] of wires) {
    // A requested port that is not open gets a fresh `Wire`, so that the new session is told why opening it fails.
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
 * Queues an operation on a port, so that operations run one at a time. A failed operation means that the port is lost,
 * so it cancels the read loop, which then closes the port.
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

/** Empties the robot's queues by lowering DTR and raising it again. */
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
