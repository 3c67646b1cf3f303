// What the engine accepts of a guest's git and agent requests, and of the user's known_hosts.

#include "engine/base/Error.h"
#include "engine/base/Process.h"
#include "engine/base/Text.h"
#include "engine/crypto/Base64.h"
#include "engine/crypto/Ed25519.h"
#include "engine/ssh/AgentProtocol.h"
#include "engine/ssh/KnownHosts.h"
#include "engine/ssh/SshGrants.h"
#include "engine/ssh/SshWire.h"

#include <QTemporaryDir>
#include <QTest>

using namespace cordon;

namespace {

const std::string sessionId(32, 's');

std::string blobOf(const SigningKey& key)
{
    return sshString("ssh-ed25519") + sshString(key.publicKey());
}

/// Its words are separated by "|".
std::optional<GitRequest> gitRequest(const QString& words)
{
    return GitRequest::parse(QString{"version=2|" + words}.replace('|', QChar{}).toStdString());
}

} // namespace

class SshRulesTest : public QObject {
    Q_OBJECT

    SigningKey m_host = SigningKey::generate();

    [[nodiscard]] std::string binding(const SigningKey& signer, const std::string& signedId,
                                      char forwarding = 0) const
    {
        return sshString(SessionBinding::extension) + sshString(blobOf(m_host))
               + sshString(sessionId)
               + sshString(sshString("ssh-ed25519") + sshString(signer.sign(signedId)))
               + forwarding;
    }

private slots:
    void takesOnlyWhatGitAsksOfSsh_data()
    {
        QTest::addColumn<QString>("words");
        QTest::addColumn<QString>("place");
        QTest::newRow("scp style")
            << "-o|SendEnv=GIT_PROTOCOL|git@GitHub.com.|git-upload-pack 'acme/shop.git'"
            << "github.com/acme/shop";
        QTest::newRow("port") << "-4|-p|2222|h.test|git-receive-pack '/srv/my shop/.git/'"
                              << "h.test:2222/srv/my shop";
        QTest::newRow("IPv6") << "git@::1|git-upload-archive '~a/b'" << "::1/~a/b";
        for (const char* refused :
             {"h|sh -c 'id'", "h|git-lfs-authenticate 'a' upload", "h|git-upload-pack 'a'; id; 'b'",
              "h|git-upload-pack '$(id)'", "h|git-upload-pack 'a\nb'", "h|git-upload-pack '--help'",
              "h|git-upload-pack 'acme/shop/../other'", "h|git-upload-pack ''",
              "h|git-upload-pack '", "h|git-upload-pack '/'",
              "-oProxyCommand=id|git-upload-pack 'a'", "-F@h|git-upload-pack 'a'",
              "`id`@h|git-upload-pack 'a'", "-A|h|git-upload-pack 'a'",
              "-o|ProxyCommand=id|h|git-upload-pack 'a'", "-p|70000|h|git-upload-pack 'a'",
              "-p|22|git-upload-pack 'a'", "h"})
            QTest::newRow(printable(refused).c_str()) << refused << "";
    }

    void takesOnlyWhatGitAsksOfSsh()
    {
        QFETCH(QString, words);
        const auto request = gitRequest(words);
        QTEST(QString::fromStdString(request ? request->place() : ""), "place");
    }

    void keysFollowTheGrantAndTheRemotes()
    {
        Policy policy;
        policy.traffic.sshHosts = {HostPattern::parse("a.test"), HostPattern::parse("web.test")};
        policy.traffic.remotes = {{{"a.test", 22}, "shop", true},
                                  {{"b.test", 22}, "shop", true},
                                  {{"web.test", 443}, "shop", false},
                                  {{"c.test", 443}, "shop", false}};
        const auto useFor = [&](const QString& host, const QString& path) {
            return keyUseFor(policy, gitRequest(host + "|git-upload-pack '" + path + '\'').value());
        };
        QCOMPARE(useFor("a.test", "/shop.git"), KeyUse::Granted);
        QCOMPARE(useFor("web.test", "shop"), KeyUse::Granted);
        QCOMPARE(useFor("a.test", "shop2"), KeyUse::AskForRepository);
        QCOMPARE(useFor("b.test", "shop"), KeyUse::AskForHost);
        QCOMPARE(useFor("b.test", "other"), KeyUse::None);
        QCOMPARE(useFor("c.test", "shop"), KeyUse::None);
        QCOMPARE(useFor("-p|2222|a.test", "shop"), KeyUse::None);
    }

    void readsKnownHostsAsOpenSshDoes_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<int>("port");
        QTest::addColumn<bool>("known");
        QTest::newRow("plain") << "x.test,git.test KEY a comment" << 22 << true;
        QTest::newRow("as Windows saves it") << "\uFEFFGit.Test\tKEY\r\n\r\n" << 22 << true;
        QTest::newRow("among broken lines")
            << "git.test ssh-rsa !!\n@odd\n|1|x KEY\n  git.test KEY" << 22 << true;
        QTest::newRow("wildcard") << "*.t?st KEY" << 22 << true;
        QTest::newRow("port") << "[git.test]:2222 KEY" << 2222 << true;
        QTest::newRow("no entry for the port") << "git.test KEY" << 2222 << true;
        QTest::newRow("another port") << "[git.test]:2222 KEY" << 22 << false;
        QTest::newRow("another host") << "agit.test KEY" << 22 << false;
        QTest::newRow("negated") << "*.test,!git.test KEY" << 22 << false;
        QTest::newRow("commented out") << "#x,git.test KEY" << 22 << false;
        QTest::newRow("revoked") << "git.test KEY\n@revoked * KEY" << 22 << false;
        QTest::newRow("only an authority") << "@cert-authority git.test KEY" << 22 << false;
    }

    void readsKnownHostsAsOpenSshDoes()
    {
        QFETCH(QString, text);
        QFETCH(int, port);
        const KnownHosts known{
            text.replace("KEY", ("ssh-ed25519 " + toBase64(blobOf(m_host))).c_str()).toStdString()};
        const Endpoint host{"git.test", static_cast<std::uint16_t>(port)};
        QTEST(known.vouchesFor(host, {blobOf(m_host)}, {}), "known");
        QTEST(KnownHosts{known.linesFor(host)}.vouchesFor(host, {blobOf(m_host)}, {}), "known");
        QVERIFY(!known.vouchesFor(host, {blobOf(SigningKey::generate())}, {}));
    }

    void theGuestLearnsOfGrantedHostsOnly()
    {
        const std::string key = " ssh-ed25519 " + toBase64(blobOf(m_host)) + '\n';
        Policy policy;
        policy.traffic.sshHosts = {HostPattern::parse("*.corp.test:*")};
        const KnownHosts known{"private.test,[a.corp.test]:2222" + key + "home.test" + key};
        QCOMPARE(knownHostsForGuest(policy, known), "[a.corp.test]:2222" + key);
    }

    void aCertificateCountsForItsHostAndTime_data()
    {
        QTest::addColumn<QString>("options");
        QTest::addColumn<bool>("counts");
        QTest::newRow("good") << "-h -n x.test,git.test" << true;
        QTest::newRow("for another host") << "-h -n x.test" << false;
        QTest::newRow("expired") << "-h -n git.test -V -2d:-1d" << false;
        QTest::newRow("a user's") << "-n git.test" << false;
    }

    void aCertificateCountsForItsHostAndTime()
    {
        QFETCH(QString, options);
        const QTemporaryDir folder;
        const std::string script = "ssh-keygen -qN '' -t ecdsa -b 521 -f ca; ssh-keygen -qN '' -t "
                                   "ed25519 -f host; ssh-keygen -qs ca -I id "
                                   + options.toStdString() + " host.pub; cat host-cert.pub ca.pub";
        const auto lines = split(runChecked("certify", {.arguments = {"sh", "-ec", script},
                                                        .folder = folder.path().toStdString()}),
                                 '\n');
        std::string blob = fromBase64(split(lines.at(0), ' ').at(1)).value();
        const KnownHosts known{"@cert-authority *.test " + lines.at(1)};
        QTEST(known.vouchesFor({"git.test", 22}, HostKey::parse(blob), systemNow()), "counts");
        blob[50] ^= 1;
        QVERIFY(!known.vouchesFor({"git.test", 22}, HostKey::parse(blob), systemNow()));
    }

    void aBindingNeedsTheHostsSignatureAndNoForwarding()
    {
        const std::string good = binding(m_host, sessionId);
        QCOMPARE(SessionBinding::parse(good).hostKey.key, blobOf(m_host));
        for (const std::string& bad :
             {binding(SigningKey::generate(), sessionId), binding(m_host, "another"),
              binding(m_host, sessionId, 1), good + 'x'})
            QVERIFY_THROWS_EXCEPTION(Error, (void)SessionBinding::parse(bad));
        for (std::size_t at = 0; at < good.size(); ++at) {
            std::string changed = good;
            changed[at] ^= 0x40;
            QVERIFY_THROWS_EXCEPTION(Error, (void)SessionBinding::parse(changed));
            QVERIFY_THROWS_EXCEPTION(Error, (void)SessionBinding::parse(good.substr(0, at)));
        }
    }

    void onlyALoginToThatSessionIsSigned()
    {
        const SessionBinding session = SessionBinding::parse(binding(m_host, sessionId));
        const std::vector<std::string> good{sshString(sessionId),
                                            std::string(1, 50),
                                            sshString("git"),
                                            sshString("ssh-connection"),
                                            sshString("publickey-hostbound-v00@openssh.com"),
                                            "\1",
                                            sshString("ssh-ed25519"),
                                            sshString("key"),
                                            sshString(blobOf(m_host)),
                                            ""};
        const auto parse = [&](const std::vector<std::string>& fields) {
            return Login::parse(sshString("key") + sshString(join(fields, "")) + sshNumber(0),
                                session);
        };
        QCOMPARE(parse(good).user, "git");
        for (const std::size_t field : {0U, 1U, 3U, 4U, 5U, 7U, 8U, 9U}) {
            std::vector<std::string> bad = good;
            bad[field] = bad[field].size() == 1 ? "\2" : sshString("other");
            QVERIFY_THROWS_EXCEPTION(Error, parse(bad));
        }
    }

    void aLongMessageIsRefusedAtItsLength()
    {
        std::string bytes = agentMessage(AgentMessage::Sign, "body") + sshNumber(101);
        QCOMPARE(takeAgentPacket(bytes, 100).value().body, "body");
        QVERIFY_THROWS_EXCEPTION(Error, (void)takeAgentPacket(bytes, 100));
    }
};

QTEST_GUILESS_MAIN(SshRulesTest)
#include "SshRulesTest.moc"
