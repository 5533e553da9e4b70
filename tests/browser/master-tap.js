// A passive TCP proxy between the host and the master. It learns the master's variables from the master's replies to
// the host, and sends nothing of its own.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";

import { BINARY, ROOT } from "./processes.js";

const VARIABLES = 0x9005;
/**
 * The size in bytes of an Aseba frame's header, which holds the payload's length, the source node and the message type.
 */
const HEAD = 6;
const { variables } = JSON.parse(execFileSync(BINARY, ["compile", "--json", join(ROOT, "aseba/master.aesl")]));

/**
 * Starts a proxy in front of the master at `target`. Returns the proxy's own `target`, to give to the host, and
 * `read(name)`, which gives the last values seen of one of the master's variables.
 */
export async function tap(test, target) {
  const [, host, port] = target.split(":");
  const memory = [];
  const server = createServer({ noDelay: true }, (fromHost) => {
    const master = connect({ host, port, noDelay: true });
    let unread = Buffer.alloc(0);
    master.on("data", (bytes) => {
      unread = Buffer.concat([unread, bytes]);
      while (unread.length >= HEAD && unread.length >= HEAD + unread.readUInt16LE(0)) {
        const payload = unread.subarray(HEAD, HEAD + unread.readUInt16LE(0));
        if (unread.readUInt16LE(4) === VARIABLES) {
          for (let word = 1; 2 * word < payload.length; word++) memory[payload.readUInt16LE(0) + word - 1] = payload.readInt16LE(2 * word);
        }
        unread = unread.subarray(HEAD + payload.length);
      }
    });
    for (const [from, to] of [[fromHost, master], [master, fromHost]]) from.on("error", () => to.destroy()).pipe(to);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close());
  const read = (name) => memory.slice(variables[name][0], variables[name][0] + variables[name][1]);
  return { target: `tcp:127.0.0.1:${server.address().port}`, read };
}
