// A module that ServeTest runs under `cordon serve`.
import assert from "node:assert/strict";
import {randomBytes} from "node:crypto";
import {setTimeout as pause} from "node:timers/promises";
import {Sandbox, SandboxManager} from "@alibaba-group/opensandbox";

const image = "base";
const connectionConfig = {requestTimeoutSeconds: 300};
await assert.rejects(Sandbox.create({image, connectionConfig: {apiKey: "wrong"}}), {statusCode: 401});
await assert.rejects(Sandbox.create({image: "ubuntu"}), /the user chooses the image/);
await assert.rejects(Sandbox.create({image, networkPolicy: {defaultAction: "allow"}}), /networkPolicy/);
const volumes = [{name: "root", host: {path: "/"}, mountPath: "/host"}];
await assert.rejects(Sandbox.create({image, volumes}), /not support volumes/);

const sandbox = await Sandbox.create({image, connectionConfig, metadata: {job: "7"}, env: {A: "one"}});
const {commands, files} = sandbox;
const manager = SandboxManager.create();
const listed = async filter => (await manager.listSandboxInfos(filter)).items.map(each => each.id);
assert.deepEqual(await listed({metadata: {job: "7"}, states: ["Running"]}), [sandbox.id]);
assert.deepEqual(await listed({metadata: {job: "8"}}), []);
await sandbox.renew(7200);
assert.ok((await sandbox.getInfo()).expiresAt > Date.now() + 7e6);

const texts = messages => messages.map(each => each.text);
const options = {envs: {B: "two"}, workingDirectory: "/tmp"};
const ran = await commands.run("printf '%s\\r\\n\\n' $A$B; printf $PWD; echo é >&2; exit 3", options);
assert.deepEqual(texts(ran.logs.stdout), ["onetwo", "\n", "/tmp"]);
assert.deepEqual([texts(ran.logs.stderr), ran.exitCode], [["é"], 3]);
assert.match((await commands.run("sleep 999", {timeoutSeconds: 1})).error.traceback[0], /its time/);
await assert.rejects(commands.run("id", {uid: 0}), /not support working as 0/);

// It cannot end before its first output has been seen.
const waiter = "echo first; until [ -e /tmp/go ]; do sleep 0.1; done";
const onStdout = () => files.writeFiles([{path: "/tmp/go", data: ""}]);
assert.equal((await commands.run(waiter, {}, {onStdout})).exitCode, 0);
const {id} = await commands.run("echo logged; sleep 999", {background: true});
let log;
while (!(log = await commands.getBackgroundCommandLogs(id)).content) await pause(100);
assert.equal(log.content, "logged\n");
assert.equal((await commands.getBackgroundCommandLogs(id, log.cursor)).content, "");
await commands.interrupt(id);
while ((await commands.getCommandStatus(id)).running) await pause(100);

const bytes = randomBytes(3 << 20);
await files.writeFiles([
  {path: "src/a b.txt", data: "from the SDK"},
  {path: "/tmp/own/bytes", data: new Blob([bytes]).stream(), mode: 750},
]);
assert.ok(bytes.equals(await files.readBytes("/tmp/own/bytes")));
assert.equal(await files.readFile("src/a b.txt", {range: "bytes=5-7"}), "the");
await assert.rejects(files.writeFiles([{path: "/tmp/own/x", data: "", mode: 0o755}]), {statusCode: 400});
await files.createDirectories([{path: "/tmp/own/folder"}]);
await files.moveFiles([{src: "/tmp/own/bytes", dest: "/tmp/own/moved"}]);
assert.deepEqual((await files.listDirectory({path: "/tmp/own"})).map(each => [each.type, each.mode]),
                 [["directory", 755], ["file", 750]]);
assert.equal((await files.getFileInfo(["/tmp/own/moved"]))["/tmp/own/moved"].size, bytes.length);
await files.deleteFiles(["/tmp/own/moved"]);
await files.deleteDirectories(["/tmp/own"]);
await assert.rejects(files.readFile("/tmp/own"), {statusCode: 404});
await assert.rejects(files.writeFiles([{path: ".git/hooks/pre-commit", data: "x"}]), {statusCode: 403});

for (const call of [
  () => sandbox.pause(),
  () => sandbox.patchEgressRules([{action: "allow", target: "asked.test"}]),
  () => sandbox.getEndpoint(3000),
  () => commands.createSession(),
  () => files.search({path: ".", pattern: "*"}),
])
  await assert.rejects(call(), /Cordon does not support/);

console.log("asking");
assert.deepEqual(texts((await commands.run("curl -s asked.test")).logs.stdout), ["hello from the host"]);

await sandbox.kill();
assert.deepEqual(await listed(), []);
assert.ok(!(await sandbox.isHealthy()));
await Promise.all([sandbox.close(), manager.close()]);
