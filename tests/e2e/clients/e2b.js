// A module that ServeTest runs under `cordon serve`.
import assert from "node:assert/strict";
import {randomBytes} from "node:crypto";
import {setTimeout as pause} from "node:timers/promises";
import {Sandbox} from "e2b";

await assert.rejects(Sandbox.create({apiKey: "e2b_0"}), {name: "AuthenticationError"});
await assert.rejects(Sandbox.create("other"), /the user chooses the image/);
await assert.rejects(Sandbox.create({network: {allowOut: ["0.0.0.0/0"]}}), /not support network/);
await assert.rejects(Sandbox.create({allowInternetAccess: false}), /policy decides/);

const metadata = {"job é": "a&b=c%d"};
const sandbox = await Sandbox.create({metadata, envs: {A: "one"}, requestTimeoutMs: 3e5});
const {commands, files} = sandbox;
const listed = async query => (await Sandbox.list({query}).nextItems()).map(each => each.sandboxId);
assert.deepEqual(await listed({metadata}), [sandbox.sandboxId]);
assert.deepEqual(await listed({metadata: {job: "other"}}), []);
assert.deepEqual((await sandbox.getInfo()).metadata, metadata);
assert.ok(await (await Sandbox.connect(sandbox.sandboxId)).isRunning());

const ran = await commands.run("echo $A $B $PWD; echo é >&2", {envs: {B: "two"}, cwd: "/tmp"});
assert.deepEqual([ran.stdout, ran.stderr], ["one two /tmp\n", "é\n"]);
await assert.rejects(commands.run("exit 3"), {exitCode: 3});
await assert.rejects(commands.run("sleep 999", {timeoutMs: 1000}), {name: "TimeoutError"});
await assert.rejects(commands.run("id", {user: "root"}), /not support working as root/);

// It cannot end before its first output has been seen.
let seen;
const started = new Promise(resolve => (seen = resolve));
const reader = await commands.run("echo first; cat", {background: true, stdin: true, onStdout: seen});
await started;
assert.ok((await commands.list()).some(each => each.pid === reader.pid));
await reader.sendStdin("second");
await reader.closeStdin();
assert.equal((await reader.wait()).stdout, "first\nsecond");
const sleeper = await commands.run("sleep 999", {background: true});
assert.ok(await sleeper.kill());
await assert.rejects(sleeper.wait(), {exitCode: 137});
assert.ok(!(await sleeper.kill()));

const written = await files.write("src/a b.txt", "from the SDK");
assert.equal(written.path, process.cwd() + "/src/a b.txt");
const odd = '/tmp/odd/-$(touch ran) "x"\n%41';
const bytes = randomBytes(3 << 20);
await files.write([{path: odd, data: new Blob([bytes])}, {path: "/tmp/odd/empty", data: ""}]);
assert.ok(bytes.equals(await files.read(odd, {format: "bytes"})));
assert.equal(await files.read("/tmp/odd/empty"), "");
await files.write("~/packed", "packed", {gzip: true});
assert.equal((await files.rename("~/packed", "/tmp/odd/moved")).size, 6);
assert.deepEqual((await files.list("/tmp/odd")).map(each => each.path), [odd, "/tmp/odd/empty", "/tmp/odd/moved"]);
assert.deepEqual([await files.makeDir("/tmp/a/b"), await files.makeDir("/tmp/a/b")], [true, false]);
await commands.run("ln -s /tmp/a link", {cwd: "~"});
await files.remove("~/link/");
assert.deepEqual([await files.exists("~/link"), await files.exists("/tmp/a/b")], [false, true]);
await assert.rejects(files.read("/tmp/a"), {name: "InvalidArgumentError"});
await assert.rejects(files.list("/tmp/odd/moved"), /Not a directory/);
await files.remove("/tmp/a");
assert.ok(!(await files.exists("/tmp/a")));
await assert.rejects(files.read("missing"), {name: "FileNotFoundError"});
await assert.rejects(files.write(".git/hooks/pre-commit", "x"), /pre-commit/);

for (const call of [
  () => sandbox.pause(),
  () => sandbox.updateNetwork({allowOut: ["asked.test"]}),
  () => sandbox.getMetrics(),
  () => sandbox.pty.create({cols: 80, rows: 24, onData() {}}),
  () => files.watchDir(".", () => {}),
])
  await assert.rejects(call(), /Cordon does not support/);

console.log("asking");
assert.equal((await commands.run("curl -s asked.test")).stdout, "hello from the host\n");

const brief = await Sandbox.create({requestTimeoutMs: 3e5});
await brief.setTimeout(1000);
while (await brief.isRunning()) await pause(200);
assert.deepEqual([await sandbox.kill(), await sandbox.kill()], [true, false]);
await assert.rejects(commands.run("true"), /not running/);
assert.deepEqual(await listed(), []);
