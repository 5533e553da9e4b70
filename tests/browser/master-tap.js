// Sits on the master's link, and reads its variables from what it tells the host. It sends nothing itself.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";

import { BINARY, ROOT } from "./processes.js";

const VARIABLES = 0x9005;
/** A frame begins with its payload's length, its source and its kind. */
const HEAD = 6;
const { variables } = JSON.parse(execFileSync(BINARY, ["compile", "--json", join(ROOT, "aseba/master.aesl")]));

/** Returns the target to give the host in place of `target`, and a way to read a variable. */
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
