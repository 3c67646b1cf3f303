// Git and ssh in a guest, with OpenSSH's own server and agent on the host.

#include "tests/e2e/Checks.h"
#include "tests/e2e/SshServer.h"

using namespace cordon::test;

namespace {

/// Plays an agent that lists the host's public key whatever the session, and passes all else on.
const QByteArray insistentAgent = R"(
import base64, os, socket, struct, sys
def string(data): return struct.pack('>I', len(data)) + data
def take(link):
    size = link.recv(4, socket.MSG_WAITALL)
    return link.recv(struct.unpack('>I', size)[0], socket.MSG_WAITALL) if size else sys.exit()
door, real = socket.socket(socket.AF_UNIX), socket.socket(socket.AF_UNIX)
door.bind('/tmp/insistent'); door.listen(); real.connect(os.environ['SSH_AUTH_SOCK'])
if os.fork(): sys.exit()
client = door.accept()[0]
while message := take(client):
    if message[0] == 11:
        client.sendall(string(b'\x0c\0\0\0\1' + string(base64.b64decode(sys.argv[1])) + string(b'')))
    else:
        real.sendall(string(message)); client.sendall(string(take(real)))
)";

} // namespace

class SshTest : public QObject {
    Q_OBJECT

    TestEngine m_engine;
    /// git.test, which is granted and has the workspace's remote.
    SshServer m_git{m_engine,
                    "key host -t rsa -b 2048; key host-ec -t ecdsa -b 384; key host-ed -t ed25519"};
    /// other.test, which is only allowed.
    SshServer m_other{m_engine, "key host -t ed25519"};
    /// build.corp.test, which is granted by a wildcard and known by its certificate.
    SshServer m_certified{m_engine, "key host -t ecdsa; key ca -t ed25519; ssh-keygen -qs ca -I "
                                    "build -h -n build.corp.test host.pub"};
    std::unique_ptr<QProcess> m_agent;
    QString m_sandbox;

    [[nodiscard]] static QString urlOf(const SshServer& server, const QString& host,
                                       const QString& name)
    {
        return "ssh://" + SshServer::user() + '@' + host + server.path(name + ".git");
    }
    [[nodiscard]] static QString ssh(const QString& rest)
    {
        return "ssh -o BatchMode=yes -l " + SshServer::user() + ' ' + rest;
    }

    Outcome host(const QString& script) { return m_engine.runProgram("sh", {"-ec", script}); }
    Outcome shell(const QString& script) { return m_engine.shell(m_sandbox, script); }
    QByteArray serversRef(const QString& branch)
    {
        return m_git.shell("git -C shop.git rev-parse -q --verify " + branch).out;
    }
    QJsonValue lastEvent(const QString& action)
    {
        const auto events = m_engine.events(m_sandbox, action);
        return events.isEmpty() ? QJsonObject{} : events.last();
    }
    qsizetype prompts() { return m_engine.events(m_sandbox, "approval.request").size(); }

    /// Makes it the sandbox that the other functions use.
    Outcome use(const QString& name,
                const QString& policy = "[ssh]\nhosts = ['git.test', '*.corp.test', '*.example']",
                QStringList options = {})
    {
        m_sandbox = name;
        if (!m_engine.events(name).isEmpty())
            return {0};
        const QString network = "\n[limits]\napproval_timeout = '5m'\n[network]\nallow = "
                                "['*.test:22']\ndeny = ['denied.example']\n[network.routes]\n"
                                + m_git.route("git.test") + m_git.route("asked.example")
                                + m_git.route("denied.example") + m_other.route("other.test")
                                + m_certified.route("build.corp.test");
        options << "--policy" << m_engine.policy(policy + network) << "--tier"
                << (name == "microvm" || !containersRunHere() ? "microvm" : "container");
        return m_engine.startSandbox(name, options);
    }

    /// Runs a script that raises one prompt, and answers that.
    Outcome answering(const QString& answer, const QString& script, QJsonObject* prompt = nullptr)
    {
        const auto process = m_engine.startShell(m_sandbox, script);
        const QJsonObject asked = awaitPrompt(*process);
        if (prompt != nullptr)
            *prompt = asked;
        const bool answered = m_engine.run({answer, asked["id"].toString()}).status == 0;
        Outcome outcome = finish(*process);
        outcome.status = answered ? outcome.status : -2;
        return outcome;
    }

    /// Empty if the process ends without one.
    QJsonObject awaitPrompt(const QProcess& process)
    {
        QList<QJsonObject> pending;
        (void)waitUntil([&] {
            return !(pending = m_engine.list({"approvals"})).isEmpty()
                   || process.state() == QProcess::NotRunning;
        });
        return pending.value(0);
    }

private slots:
    void initTestCase()
    {
        // The engine starts with no agent and another home: those of `cordon run` count.
        m_engine.environment().insert("HOME", m_engine.path("nobody"));
        VERIFY_STATUS(m_engine.run({"engine", "start"}), 0);
        m_engine.environment().insert("HOME", m_engine.path("user"));
        m_engine.environment().insert("SSH_AUTH_SOCK", m_engine.path("agent"));
        m_agent = m_engine.startProgram("ssh-agent", {"-D", "-a", m_engine.path("agent")});
        QVERIFY(awaitOutput(*m_agent, "SSH_AUTH_SOCK"));

        VERIFY_STATUS(host(QString{R"(mkdir ~/.ssh; cd ~/.ssh
            ssh-keygen -q -N '' -t ed25519 -C private@example.com -f id; ssh-add -q id; rm id
            { sed 's/^/git.test /' %1host*.pub; sed 's/^/other.test /' %2host.pub
              sed 's/^/@cert-authority *.corp.test /' %3ca.pub; } > known_hosts
            ssh-keygen -Hf known_hosts)"}
                               .arg(m_git.path({}) + '/', m_other.path({}) + '/',
                                    m_certified.path({}) + '/')),
                      0);
        const QString repositories =
            "git init -qb main work; git -C work -c user.name=A -c user.email=a@b commit -qm "
            "Theirs --allow-empty;"
            "for name in shop library; do git clone -q --bare work $name.git; done";
        for (const SshServer* server : {&m_git, &m_other, &m_certified}) {
            writeFile(server->path("authorized"), readFile(m_engine.path("user/.ssh/id.pub")));
            VERIFY_STATUS(server->shell(repositories), 0);
        }
        VERIFY_STATUS(host("git remote add origin " + urlOf(m_git, "git.test", "shop")), 0);
    }

    void init() { VERIFY_STATUS(use("granted"), 0); }
    void cleanup() { QCOMPARE(m_engine.list({"approvals"}).size(), 0); }
    void cleanupTestCase()
    {
        m_agent->terminate();
        finish(*m_agent);
    }

    void aFetchIsQuietAndAPushAndALoginWait_data()
    {
        QTest::addColumn<QString>("sandbox");
        QTest::newRow("microvm") << "microvm";
        QTest::newRow("container") << "granted";
    }

    void aFetchIsQuietAndAPushAndALoginWait()
    {
        QFETCH(QString, sandbox);
        VERIFY_STATUS(use(sandbox), 0);
        const Outcome fetched = shell("git fetch -q && git log --format=%s origin/main");
        QVERIFY2(fetched.out == "Theirs\n" && fetched.err.isEmpty(), fetched.all());
        QCOMPARE(prompts(), 0);
        QCOMPARE(lastEvent("ssh.git")["input_params"]["service"], "git-upload-pack");
        QCOMPARE(lastEvent("network.connect")["resource"]["name"], "git.test:22");

        const auto push = m_engine.startShell(sandbox, "git push origin main:" + sandbox);
        QJsonObject prompt = awaitPrompt(*push);
        QCOMPARE(prompt["action"], "git.push");
        QVERIFY(prompt["summary"].toString().contains("**" + sandbox + "**"));
        QCOMPARE(serversRef(sandbox), "");
        VERIFY_STATUS(m_engine.run({"approve", prompt["id"].toString()}), 0);
        VERIFY_STATUS(finish(*push), 0);
        QCOMPARE(serversRef(sandbox), host("git rev-parse main").out);
        QCOMPARE(lastEvent("git.push")["approval_status"], "approved");
        QCOMPARE(lastEvent("git.push")["result"]["status"], "success");

        VERIFY_SAYS(answering("approve", ssh("git.test echo logged in"), &prompt), "logged in\n");
        QCOMPARE(prompt["action"], "ssh.login");
        QVERIFY(prompt["reason"].toString().contains("cannot see what is done"));
        QCOMPARE(lastEvent("ssh.login")["approval_status"], "approved");
        QCOMPARE(prompts(), 2);
        QCOMPARE(m_engine.list({"audit", "list", "--violations", "--sandbox", sandbox}).size(), 0);
    }

    void aDeniedPushChangesNothing_data()
    {
        QTest::addColumn<QString>("refs");
        QTest::addColumn<QString>("words");
        QTest::newRow("forced") << "+main" << "rewriting history";
        QTest::newRow("deleting") << ":main" << "delete";
    }

    void aDeniedPushChangesNothing()
    {
        QFETCH(QString, refs);
        QFETCH(QString, words);
        const QByteArray before = serversRef("main");
        QJsonObject prompt;
        const Outcome pushed = answering("deny", "git push origin " + refs, &prompt);
        VERIFY_STATUS(pushed, 1);
        VERIFY_SAYS(pushed, "the user denied it");
        QVERIFY2(prompt["summary"].toString().contains(words),
                 qPrintable(prompt["summary"].toString()));
        QCOMPARE(serversRef("main"), before);
        QCOMPARE(lastEvent("git.push")["result"]["status"], "denied");
    }

    void aLargePushIsHeldWholeAndComesBackWhole()
    {
        const QString push =
            "git push -q " + urlOf(m_git, "git.test", "shop") + " HEAD:refs/heads/large";
        VERIFY_STATUS(shell("git init -q /tmp/large && cd /tmp/large && head -c 12M /dev/urandom > "
                            "blob && git add . && git commit -qm Large"),
                      0);
        VERIFY_SAYS(answering("deny", "cd /tmp/large; " + push), "the user denied it");
        QCOMPARE(serversRef("large"), "");
        VERIFY_STATUS(answering("approve", "cd /tmp/large; " + push), 0);
        // With nothing to push, nothing asks.
        VERIFY_STATUS(shell("cd /tmp/large; " + push + " && git clone -qb large "
                            + urlOf(m_git, "git.test", "shop") + " again && cmp blob again/blob"),
                      0);
    }

    void aPromptGoesWithItsClient_data()
    {
        QTest::addColumn<QString>("command");
        QTest::newRow("push") << "git push origin main:abandoned";
        QTest::newRow("login") << ssh("git.test true");
    }

    void aPromptGoesWithItsClient()
    {
        QFETCH(QString, command);
        const auto client = m_engine.startShell(
            m_sandbox, "set -m; " + command + " < /dev/null & read; kill -- -$!");
        QVERIFY(!awaitPrompt(*client).isEmpty());
        VERIFY_STATUS(finish(*client), 0);
        QVERIFY(waitUntil([&] { return m_engine.list({"approvals"}).isEmpty(); }));
        QCOMPARE(serversRef("abandoned"), "");
    }

    void anotherRepositoryAsksOnce()
    {
        const QString list = "git ls-remote " + urlOf(m_git, "git.test", "library");
        const int before = m_git.connections();
        VERIFY_SAYS(answering("deny", list), "not a remote of the workspace");
        QCOMPARE(m_git.connections(), before);
        QJsonObject prompt;
        VERIFY_SAYS(answering("approve", list, &prompt), "refs/heads/main");
        QCOMPARE(prompt["action"], "ssh.grant");
        VERIFY_SAYS(shell(list), "refs/heads/main");
    }

    void aGrantedHostStillNeedsItsConnection()
    {
        const int before = m_git.connections();
        VERIFY_SAYS(shell("git ls-remote " + urlOf(m_git, "denied.example", "shop")),
                    "Cordon refused the connection");
        const auto listing = m_engine.startShell(
            m_sandbox, "git ls-remote " + urlOf(m_git, "asked.example", "shop"));
        VERIFY_STATUS(m_engine.run({"approve", awaitPrompt(*listing)["id"].toString()}), 0);
        const QJsonObject second = awaitPrompt(*listing);
        QCOMPARE(second["action"], "network.connect");
        VERIFY_STATUS(m_engine.run({"deny", second["id"].toString()}), 0);
        VERIFY_SAYS(finish(*listing), "Cordon refused the connection");
        QCOMPARE(m_git.connections(), before);
    }

    void noKeyIsUsableOnAHostThatIsOnlyAllowed()
    {
        const QString clone = "git clone " + urlOf(m_other, "other.test", "shop") + " /tmp/other";
        VERIFY_STATUS(
            shell("mkdir -p ~/.ssh; ssh-keyscan -t ed25519 other.test > ~/.ssh/known_hosts"), 0);
        VERIFY_SAYS(shell(clone), "Permission denied");
        writeFile(m_engine.workspace("insistent.py"), insistentAgent);
        const QString key = readFile(m_engine.path("user/.ssh/id.pub")).split(' ').at(1);
        VERIFY_SAYS(shell("python3 insistent.py " + key + "; SSH_AUTH_SOCK=/tmp/insistent "
                          + ssh("other.test true")),
                    "Permission denied");
        QVERIFY(lastEvent("ssh.login")["result"]["output"].toString().contains("no granted host"));
        QCOMPARE(m_other.logins(), 0);

        const Outcome own =
            shell("ssh-keygen -q -N '' -t ed25519 -f ~/.ssh/id_ed25519; cat ~/.ssh/*.pub");
        writeFile(m_other.path("authorized"), own.out);
        VERIFY_STATUS(shell(clone), 0);
    }

    void theAgentDoesNothingButLogIn()
    {
        VERIFY_SAYS(shell("ssh-add -L"), "no identities");
        writeFile(m_engine.workspace("id.pub"), readFile(m_engine.path("user/.ssh/id.pub")));
        VERIFY_STATUS(shell("ssh-keygen -q -N '' -t ed25519 -f /tmp/added"), 0);
        for (const QString request : {"-D", "-d id.pub", "/tmp/added", "-T id.pub", "-x"}) {
            const qsizetype before = m_engine.events(m_sandbox, "ssh.refuse").size();
            VERIFY_STATUS(
                shell("SSH_ASKPASS=/usr/bin/true SSH_ASKPASS_REQUIRE=force ssh-add " + request), 1);
            QVERIFY2(m_engine.events(m_sandbox, "ssh.refuse").size() > before, qPrintable(request));
        }
        QCOMPARE(host("ssh-add -L").out, readFile(m_engine.workspace("id.pub")));

        const Outcome forwarded = answering("approve", ssh("-vA git.test ssh-add -L"));
        VERIFY_SAYS(forwarded, "no identities");
        QVERIFY(!forwarded.err.contains("private@example.com"));
    }

    void eachLoginAsksAndANoSignsNothing()
    {
        const qsizetype before = m_git.logins();
        VERIFY_SAYS(answering("deny", ssh("git.test true")), "Permission denied");
        QCOMPARE(m_git.logins(), before);
        QCOMPARE(lastEvent("ssh.login")["approval_status"], "denied");
    }

    void knowsEachKindOfHostKey_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("host");
        QTest::newRow("RSA") << "-o HostKeyAlgorithms=rsa-sha2-512" << "git.test";
        QTest::newRow("ECDSA, not bound to the host")
            << "-o HostKeyAlgorithms=ecdsa-sha2-nistp384 -o PubkeyAuthentication=unbound"
            << "git.test";
        QTest::newRow("certificate") << "" << "build.corp.test";
    }

    void knowsEachKindOfHostKey()
    {
        QFETCH(QString, arguments);
        QFETCH(QString, host);
        QJsonObject prompt;
        VERIFY_STATUS(answering("approve", ssh(arguments + ' ' + host + " true"), &prompt), 0);
        QVERIFY(prompt["summary"].toString().contains("**" + host + "**"));
    }

    void aChangedHostKeyGetsNoLogin()
    {
        const QString file = m_engine.path("user/.ssh/known_hosts");
        const QByteArray known = readFile(file);
        const qsizetype before = m_git.logins();
        writeFile(file, "git.test " + readFile(m_other.path("host.pub")));
        const Outcome fetched = shell("git fetch");
        const Outcome loggedIn = shell(ssh("git.test true"));
        writeFile(file, known);
        VERIFY_SAYS(fetched, "known_hosts does not have this key");
        VERIFY_SAYS(loggedIn, "Permission denied");
        QCOMPARE(m_git.logins(), before);
    }

    void aRemoteWithNoGrantAsksOrGoesWithout()
    {
        const qsizetype before = m_git.logins();
        VERIFY_STATUS(use("unasked", "", {"--on-ask", "deny"}), 0);
        VERIFY_SAYS(shell("git fetch"), "git.test is not in ssh.hosts");
        VERIFY_SAYS(shell("SSH_AUTH_SOCK=/dev/cordon/ssh-agent " + ssh("git.test true")),
                    "Permission denied");
        VERIFY_STATUS(use("refused", ""), 0);
        VERIFY_SAYS(answering("deny", "git fetch; git fetch"), "Permission denied");
        QCOMPARE(m_git.logins(), before);

        VERIFY_STATUS(use("allowed", ""), 0);
        VERIFY_STATUS(answering("approve", "git fetch && git fetch"), 0);
        QCOMPARE(m_git.logins(), before + 2);
    }

    void aForbiddenPushHasNoWayRound()
    {
        VERIFY_STATUS(use("reader", "[ssh]\nhosts = ['git.test']\n[actions]\ndeny = ['git.push']"),
                      0);
        VERIFY_STATUS(shell("git fetch"), 0);
        VERIFY_SAYS(shell("git push origin main:forbidden"), "remote rejected");
        VERIFY_SAYS(shell("GIT_SSH_COMMAND=ssh git push origin main:forbidden"),
                    "Permission denied");
        QCOMPARE(serversRef("forbidden"), "");
        QCOMPARE(prompts(), 0);
    }

    void aRestartTakesTheNewAgent()
    {
        m_engine.environment().remove("SSH_AUTH_SOCK");
        VERIFY_STATUS(use("kept", "[ssh]\nhosts = ['git.test']", {"--keep"}), 0);
        m_engine.environment().insert("SSH_AUTH_SOCK", m_engine.path("agent"));
        VERIFY_SAYS(shell("git fetch"), "no SSH agent answers on the host");
        VERIFY_STATUS(m_engine.run({"stop", "kept"}), 0);
        VERIFY_STATUS(m_engine.run({"start", "kept"}), 0);
        VERIFY_STATUS(shell("git fetch"), 0);
    }

    void aPushThatTheEngineLeftSendsNothing()
    {
        const auto push = m_engine.startShell(m_sandbox, "git push origin main:orphan");
        QVERIFY(!awaitPrompt(*push).isEmpty());
        VERIFY_STATUS(m_engine.run({"engine", "stop"}), 0);
        VERIFY_STATUS(m_engine.run({"engine", "start"}), 0);
        VERIFY_SAYS(finish(*push), "engine stopped");
        QCOMPARE(serversRef("orphan"), "");
        VERIFY_STATUS(shell("git fetch"), 0);
    }
};

QTEST_GUILESS_MAIN(SshTest)
#include "SshTest.moc"
