// The daemon's answers to a warden that may lie.

#include "engine/base/Json.h"
#include "engine/base/Sockets.h"
#include "engine/sandbox/SandboxSecrets.h"
#include "engine/secrets/SecretStore.h"

#include <QTemporaryDir>
#include <QTest>

using namespace cordon;

class SecretCallsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_scratch;
    Loop m_loop;
    SecretStore m_store{m_loop, Paths::under(m_scratch.path().toStdString())};
    SandboxRecord m_record{.id = "own"};
    std::optional<Peer> m_daemon;
    std::optional<Peer> m_warden;
    std::optional<std::string> m_answer;

    void await(const std::function<bool()>& condition)
    {
        QVERIFY(m_loop.runUntil(condition, std::chrono::minutes{1}));
    }

    void ask(const std::string& endpoint, const std::vector<std::string>& use,
             const std::vector<std::string>& mask = {}, const std::string& grant = {})
    {
        m_answer.reset();
        m_warden->request("secret.values",
                          {{"endpoint", endpoint}, {"use", use}, {"mask", mask}, {"grant", grant}},
                          [this](const Json& result, const Error* failure) {
                              m_answer = failure != nullptr          ? "forbidden"
                                         : result.contains("values") ? dumpJson(result["values"])
                                                                     : "refused";
                          });
    }

    std::string answer()
    {
        await([this] { return m_answer.has_value(); });
        return m_answer.value_or("none");
    }

private slots:
    void initTestCase()
    {
        qunsetenv("DBUS_SESSION_BUS_ADDRESS");
        qunsetenv("XDG_RUNTIME_DIR");
        const std::vector hosts{HostPattern::parse("api.test")};
        Policy policy;
        policy.traffic.secrets = {
            {"BOUND", hosts},
            {"GIVEN_BY_ENV", hosts},
            {"SLOW",
             hosts,
             {"sh", "-c", "touch $0/started; until test -e $0/go; do sleep 0.01; done; echo slow",
              m_scratch.path().toStdString()}}};
        m_record.policy = std::make_shared<Policy>(policy);
        m_record.spec.command.environment["GIVEN_BY_ENV"] = "mine";
        for (const char* name : {"BOUND", "GIVEN_BY_ENV", "UNBOUND"})
            m_store.set(name, SecretValue{"value"}, [](const std::string&, const Error*) {});

        auto [daemonEnd, wardenEnd] = makeSocketPair();
        m_daemon.emplace(
            m_loop, std::move(daemonEnd),
            Peer::Handlers{[this](const Call& call) { serveSecretCall(m_store, m_record, call); },
                           [] {}});
        m_warden.emplace(m_loop, std::move(wardenEnd), Peer::Handlers{[](const Call&) {}, [] {}});
    }

    void aWardenGetsOnlyWhatItsPolicyBinds()
    {
        ask("api.test:443", {"BOUND"}, {"UNBOUND", "GIVEN_BY_ENV", "SLOW"});
        QCOMPARE(answer(), "{\"BOUND\":\"value\"}");
        ask("api.test:443", {"UNBOUND"});
        QCOMPARE(answer(), "forbidden");
        ask("other.test:443", {"BOUND"});
        QCOMPARE(answer(), "forbidden");
        ask("api.test:443", {"BOUND"}, {}, "api.test/never/granted");
        QCOMPARE(answer(), "refused");
    }

    void aValueThatIsRemovedWhileACommandRunsIsNotGiven()
    {
        ask("api.test:443", {"BOUND", "SLOW"});
        Timer poll{m_loop};
        await([&] {
            poll.start(Duration{5}, [] {});
            return QFile::exists(m_scratch.filePath("started"));
        });
        m_store.remove("BOUND", [this](const std::string&, const Error*) {
            writeFile(m_scratch.filePath("go").toStdString(), "");
        });
        QCOMPARE(answer(), "refused");
    }
};

QTEST_GUILESS_MAIN(SecretCallsTest)
#include "SecretCallsTest.moc"
