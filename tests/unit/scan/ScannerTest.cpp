// What is found in a body, and what is left of it, wherever the body is cut.

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/scan/Carrier.h"
#include "tests/unit/scan/Samples.h"

#include <QJsonDocument>
#include <QTest>
#include <QUrl>

using namespace cordon;
using namespace cordon::test;

Q_DECLARE_METATYPE(std::string)

namespace {

Traffic redacting(const std::string& regex = {})
{
    Traffic traffic;
    traffic.scan = {ScanAction::Redact, ScanAction::Redact, ScanAction::Redact};
    if (!regex.empty())
        traffic.scan = {ScanAction::Off,
                        ScanAction::Off,
                        ScanAction::Off,
                        {{"own", regex, ScanAction::Redact}}};
    return traffic;
}

struct Redactor {
    explicit Redactor(const Shapes& shapes, const Request& request = {{{}, true, 1}})
        : carrier{Carrier::of(request, shapes, false,
                              {[this](const ScanFinding& finding) {
                                   found += (found.empty() ? "" : " ") + finding.shape.name;
                                   unmasked += carrier->mask(finding) ? 0 : 1;
                               },
                               [this](const std::string& what) { unreadable = what; }})}
    {
    }

    std::string take(std::string_view bytes, bool last = false) const
    {
        carrier->take(bytes, last);
        return carrier->release();
    }

    std::string takeAll(std::string_view bytes, std::size_t step = 1 << 20) const
    {
        std::string sent;
        for (std::size_t at = 0; at < bytes.size(); at += step)
            sent += take(bytes.substr(at, step));
        return sent + take({}, true);
    }

    std::string found, unreadable;
    int unmasked = 0;
    std::unique_ptr<Carrier> carrier;
};

std::string inJson(const std::string& text)
{
    return QJsonDocument::fromVariant(QVariantMap{{"text", QString::fromStdString(text)}})
        .toJson(QJsonDocument::Compact)
        .toStdString();
}

bool isJson(const std::string& text)
{
    return !QJsonDocument::fromJson(QByteArray::fromStdString(text)).isNull();
}

std::string percentEncoded(const std::string& text)
{
    return QUrl::toPercentEncoding(QString::fromStdString(text)).toStdString();
}

/// Puts `before` ahead of each line, with "#" as its number.
std::string prefixed(const std::string& text, const std::string& before)
{
    std::string result;
    int number = 0;
    for (const std::string& line : split(text, '\n'))
        result += replaced(before, "#", std::to_string(++number)) + line + '\n';
    return result;
}

} // namespace

class ScannerTest : public QObject {
    Q_OBJECT

    const Shapes m_all{redacting()};

    static void verifyCutsChangeNothing(const Shapes& shapes, const std::string& text)
    {
        const Redactor whole{shapes};
        const std::string expected = whole.takeAll(text);
        QCOMPARE(expected.size(), text.size());
        for (const std::size_t step : {1U, 2U, 7U, 61U}) {
            const Redactor cut{shapes};
            QCOMPARE(cut.takeAll(text, step).c_str(), expected.c_str());
            QCOMPARE(cut.found.c_str(), whole.found.c_str());
        }
    }

private slots:
    void findsEachShapeInEveryWrapping_data()
    {
        QTest::addColumn<std::string>("name");
        QTest::addColumn<std::string>("text");
        const auto row = [](const char* name, const std::string& text) {
            QTest::addRow("%s %.12s", name, text.c_str()) << std::string{name} << text;
        };
        const auto hex = [](std::size_t count) { return letters(count, 1, "abcd012345678"); };
        const auto capitals = [](std::size_t count) { return letters(count, 1, "ACDFGHJK234567"); };
        const std::string jwt =
            "eyJ" + letters(30) + ".eyJ" + letters(50, 2) + '.' + letters(43, 3);
        row("age-key", "AGE-SECRET-KEY-1" + capitals(58));
        row("anthropic-key", "sk-ant-api03-" + letters(95));
        row("aws-key-id", "AKIA" + capitals(16));
        row("digitalocean-token", "dop_v1_" + hex(64));
        row("docker-token", "dckr_pat_" + letters(27));
        row("github-token", githubToken());
        row("github-token", "github_pat_" + letters(22) + '_' + letters(59));
        row("github-token", "ghs_12345_" + jwt);
        row("gitlab-token", "glpat-" + letters(20));
        row("gitlab-token", "glrt-" + letters(40) + ".01." + letters(9, 2));
        row("google-key", "AIza" + letters(35));
        row("google-token", "ya29." + letters(120));
        row("huggingface-token", "hf_" + letters(34));
        row("json-web-token", jwt);
        row("npm-token", "npm_" + letters(36));
        row("openai-key", "sk-proj-" + letters(156));
        row("openai-key", "sk-" + letters(48));
        row("openrouter-key", "sk-or-v1-" + hex(64));
        row("pypi-token", "pypi-" + letters(150));
        row("rubygems-key", "rubygems_" + hex(48));
        row("sendgrid-key", "SG." + letters(22) + '.' + letters(43));
        row("slack-token", "xoxb-12345678012-12345678012-" + letters(24));
        row("stripe-key", "sk_live_" + letters(24));
        row("vault-token", "hvs." + letters(90));
        row("email-address", "ada.l+shop@mail.example.org");
        row("card-number", "4111111111111111");
        row("card-number", "5555 5555 5555 4444");
        row("card-number", "3782-822463-10005");
        row("iban", "GB82WEST12345698765432");
        row("iban", "DE89 3704 0044 0532 0130 00");
        row("us-ssn", "123-45-6781");
        row("phone-number", "+44 20 7146 0018");
        row("phone-number", "+12025550143");
        row("phone-number", "(202) 555-0143");
    }

    void findsEachShapeInEveryWrapping()
    {
        QFETCH(std::string, name);
        QFETCH(std::string, text);
        const std::string line = "né\n" + text + "\nend";
        for (const std::string& body :
             {line, inJson(line), inJson(inJson(line)), percentEncoded(line)}) {
            const Redactor redactor{m_all};
            const std::string sent = redactor.takeAll(body);
            QVERIFY2(redactor.found == name, (redactor.found + " in " + body).c_str());
            QVERIFY2(sent.find(text.substr(text.size() - 4)) == std::string::npos, sent.c_str());
            QCOMPARE(sent.substr(0, 3), body.substr(0, 3));
            QVERIFY(sent.find("end") != std::string::npos);
            QCOMPARE(isJson(sent), isJson(body));
            verifyCutsChangeNothing(m_all, body);
        }
    }

    void leavesLookalikesAlone_data()
    {
        QTest::addColumn<std::string>("text");
        const auto row = [](const char* name, const std::string& text) {
            QTest::newRow(name) << text;
        };
        row("a key's opening in code",
            "head = \"-----BEGIN RSA PRIVATE KEY-----\";\n  expectedPrivateKeyFooter = 1");
        row("a key left out", privateKey("PRIVATE KEY", "...\n"));
        row("a certificate", privateKey("CERTIFICATE"));
        row("a public key", privateKey("PUBLIC KEY"));
        row("a short token", "ghp_" + letters(20));
        row("inside a word", "task-" + letters(48));
        row("a signed URL", "X-Amz-Credential=AKIA" + std::string(16, 'B') + "%2F2026");
        row("a wrong card digit", "4111111111111112");
        row("a fraction", "0.4111111111111111");
        row("a wrong IBAN digit", "DE88 3704 0044 0532 0130 00");
        row("impossible SSNs", "000-12-3456 666-12-3456 123-00-4567 912-34-5678");
        row("compressed data", "\x9c\x01\xfe L@jcH.HL \xe7");
        row("a remote, a version, an image", "git@github.com left-pad@1.3.0 logo@2x.png");
        row("times and sums", "2026-01-15T10:23:45+0200 1768472625120 +3.14159265358");
        row("broken escapes", "100% \\u12 %zz \\ud83d\\n \\");
    }

    void leavesLookalikesAlone()
    {
        QFETCH(std::string, text);
        for (const std::string& body : {text, inJson(text)}) {
            const Redactor redactor{m_all};
            QCOMPARE(redactor.takeAll(body, 3).c_str(), body.c_str());
            QCOMPARE(redactor.found.c_str(), "");
        }
    }

    void redactsAWholeKey_data()
    {
        QTest::addColumn<std::string>("text");
        const auto row = [](const char* name, const std::string& text) {
            QTest::newRow(name) << text;
        };
        const std::string key = privateKey();
        row("PKCS 8", privateKey("PRIVATE KEY"));
        row("OpenSSH", privateKey("OPENSSH PRIVATE KEY"));
        row("PGP",
            privateKey("PGP PRIVATE KEY BLOCK", "Version: GnuPG v2\n\n" + keyLines() + "=ab3D\n"));
        row("with a password",
            privateKey("EC PRIVATE KEY",
                       "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n" + keyLines()));
        row("PuTTY", "Private-Lines: 7\n" + keyLines().substr(0, 65 * 7));
        row("CRLF", replaced(key, "\n", "\r\n"));
        row("on one line", replaced(key, "\n", ""));
        row("cut off", key.substr(0, 32 + 65 * 3));
        row("with line numbers", prefixed(key, "     #→"));
        row("in a diff", prefixed(key, "+"));
        row("from grep", prefixed(key, "keys/deploy.pem:#:"));
        row("in a program", replaced(key, "\n", "\\n\" +\n    \""));
        row("JSON", inJson(key));
        row("JSON, escaping more", replaced(replaced(inJson(key), "/", "\\/"), "+", "\\u002B"));
        row("JSON in JSON", inJson(inJson(key)));
        row("percent-encoded", percentEncoded(key));
        row("in a form", replaced(percentEncoded(key), "%20", "+"));
    }

    void redactsAWholeKey()
    {
        QFETCH(std::string, text);
        const Redactor redactor{m_all};
        const std::string sent = redactor.takeAll(text);
        QVERIFY2(redactor.found == "private-key" || redactor.found == "putty-key",
                 redactor.found.c_str());
        const std::string lines = keyLines();
        for (std::size_t at = 0; at + 4 <= lines.size(); ++at)
            QVERIFY2(sent.find(lines.substr(at, 4)) == std::string::npos, sent.c_str());
        QCOMPARE(isJson(sent), isJson(text));
        verifyCutsChangeNothing(m_all, text);
    }

    void aKeyThatIsCutOffSparesWhatFollows()
    {
        const std::string rest =
            "\"},{\"type\":\"thinking\",\"signature\":\"" + letters(200) + "\"}]";
        const std::string body =
            "[{\"text\":\"" + replaced(privateKey().substr(0, 162), "\n", "\\n") + rest;
        const std::string sent = Redactor{m_all}.takeAll(body, 5);
        QVERIFY(sent != body);
        QVERIFY2(sent.ends_with(rest), sent.c_str());
    }

    void aKeyWithNoEndIsRefused()
    {
        const Redactor redactor{m_all};
        QCOMPARE(redactor.take("-----BEGIN PRIVATE KEY-----\n").size(), 0U);
        QVERIFY_THROWS_EXCEPTION(Error, redactor.take(letters(Scanner::maxKeyBytes)));
    }

    void ownPatternsMatchAcrossCuts_data()
    {
        QTest::addColumn<std::string>("regex");
        QTest::addColumn<std::string>("text");
        QTest::addColumn<std::string>("sent");
        const auto row = [](const std::string& regex, const std::string& text,
                            const std::string& sent) {
            QTest::addRow("%s", regex.c_str()) << regex << text << sent;
        };
        row(R"(CUST-\d{8})", "CUST-1 CUST-12345678.", "CUST-1 REDACTEDXXXXX.");
        row(R"((?i)\bproject (falcon|owl)\b)", "owl, Project+Owl project owls",
            "owl, REDACTEDXXX project owls");
        row("\"pin\":\\s*\\d+,\"ok\":true", R"({"pin": 1024,"ok":true})",
            R"({"XXX": 9999,"XX":true})");
        row("Müller|😀", "\"M\\u00fcller Müller \\ud83d\\ude00\"",
            "\"REDACTEDXXX XXXXXXX REDACTEDXXXX\"");
        row(R"(\Qa+(\E[]x[:digit:]]{2}\x41\pL)", "a+(]1Az a+(", "XXX]XXX a+(");
        row("^id|z$", "id id z z", "XX id z X");
        row("(?s)<a>.*?</a>", "<a>b\nc</a> d", "XXXX\nXXXXX d");
        row("q*", "a qq b", "a XX b");
        row(R"(CORP\\\w+)", R"(CORP\ada "CORP\\bob")", R"(REDACTED "REDACTEDX")");
    }

    void ownPatternsMatchAcrossCuts()
    {
        QFETCH(std::string, regex);
        QFETCH(std::string, text);
        QFETCH(std::string, sent);
        const Shapes shapes{redacting(regex)};
        QCOMPARE(Redactor{shapes}.takeAll(text).c_str(), sent.c_str());
        verifyCutsChangeNothing(shapes, text);
    }

    void findsMatchesAmidBinaryData()
    {
        const Shapes own{redacting("CUST-[0-9]{8}")};
        const std::string id = "AKIA" + std::string(16, 'B');
        for (std::size_t offset = 0; offset < 32; ++offset) {
            const std::string body =
                noise(3000 + offset, 5) + '\xff' + id + "\x80" + "CUST-12345678\xc3";
            const Redactor tokens{m_all}, patterns{own};
            QCOMPARE(tokens.takeAll(body), replaced(body, id, "REDACTED" + std::string(12, 'X')));
            QVERIFY(patterns.takeAll(body) != body);
        }
    }

    void aStreamWaitsOnlyForWhatMayBecomeAMatch()
    {
        Traffic traffic;
        traffic.scan.tokens = ScanAction::Redact;
        const Shapes shapes{traffic};
        const Redactor stream{shapes, {{{}, true}}};
        for (const std::string piece :
             {"{\"say\":\"hello\"}\n", "yes", " 100%", " a--", "\\", " \xc3"})
            QCOMPARE(stream.take(piece), piece);
        QCOMPARE(stream.take(" ghp_abc"), " ");
        QCOMPARE(stream.take("!"), "ghp_abc!");
        QCOMPARE(stream.take(" gh"), " gh");
        QCOMPARE(stream.take(githubToken().substr(2) + '\n'),
                 "REDACTED" + std::string(30, 'X') + '\n');
    }

    void whatIsOnlyRecordedNeverWaits()
    {
        const Shapes shapes{Traffic{}};
        const Redactor stream{shapes, {{{}, true}}};
        QCOMPARE(stream.take(githubToken().substr(0, 20)).size(), 20U);
        QCOMPARE(stream.take(githubToken().substr(20) + ' ').size(), 21U);
        QCOMPARE(stream.found, "github-token");
    }

    void compressedBytesWaitForTheirContent()
    {
        const std::string before = letters(200'000, 2, "ab \n");
        const std::string body = gzipped(before + ' ' + privateKey() + before);
        const Request request{{{{"Content-Encoding", "GZip"}}, true}};
        const Redactor redactor{m_all, request};
        std::string sent;
        for (std::size_t at = 0; at < body.size() && redactor.found.empty(); at += 100) {
            sent += redactor.carrier->release();
            redactor.carrier->take(body.substr(at, 100), false);
        }
        QCOMPARE(redactor.unmasked, 1);
        QVERIFY(inflated(sent).size() > before.size() - 1000);
        QVERIFY(inflated(sent).find('-') == std::string::npos);
        QCOMPARE((Redactor{m_all, request}.takeAll(gzipped(before), 999)), gzipped(before));
    }

    void readsEveryFormOfDeflate()
    {
        const std::string wrapped = Deflater{Coding::Deflate}.take(githubToken(), true);
        for (const std::string& body :
             {wrapped, wrapped.substr(2, wrapped.size() - 6),
              gzipped(githubToken().substr(0, 9)) + gzipped(githubToken().substr(9))}) {
            const Redactor redactor{m_all, {{{{"content-encoding", "deflate"}}, true}}};
            redactor.takeAll(body, 1);
            QCOMPARE(redactor.found + redactor.unreadable, "github-token");
        }
    }

    void saysWhatItCannotRead_data()
    {
        QTest::addColumn<std::string>("header");
        QTest::addColumn<std::string>("body");
        QTest::addColumn<std::string>("words");
        const auto row = [](const std::string& header, const std::string& body,
                            const std::string& words) {
            QTest::addRow("%s %s", header.c_str(), words.c_str()) << header << body << words;
        };
        row("a:b", gzipped("x"), "a gzip archive");
        row("a:b", "text\r\n\r\nPK\x03\x04", "");
        row("Content-Type:multipart/form-data", "--b\r\nA: b\r\n\r\nPK\x03\x04rest",
            "a zip archive");
        row("Content-Encoding:zstd", "anything", "a Content-Encoding other than gzip or deflate");
        row("Content-Encoding:gzip, gzip", "x", "a Content-Encoding other than gzip or deflate");
        row("Content-Encoding:gzip", gzipped(gzipped("x")), "a gzip archive");
        row("Content-Encoding:gzip", gzipped("x") + "and more", "damaged compressed data");
        row("Content-Encoding:gzip", gzipped(std::string(40 << 20, '\0')),
            "compressed data that expands too far");
        row("grpc-encoding:gzip", "x", "compressed gRPC messages");
    }

    void saysWhatItCannotRead()
    {
        QFETCH(std::string, header);
        QFETCH(std::string, body);
        QFETCH(std::string, words);
        const auto parts = split(header, ':');
        const Redactor redactor{m_all, {{{{parts[0], parts[1]}}, true}}};
        QVERIFY(redactor.takeAll(body, body.size() < 100 ? 1 : 4096) == body);
        QCOMPARE(redactor.unreadable.c_str(), words.c_str());
    }

    void framesKeepTheirFormAndLoseTheMatch()
    {
        const auto frames = [](const std::string& token) {
            return frame(0x01, "a " + token.substr(0, 11)) + frame(0x89, "ping") + frame(0x00, "")
                   + frame(0x80, token.substr(11) + ' ' + std::string(300, '.'), "\x01\x02\x03\x04")
                   + frame(0x82, std::string(70'000, '\0') + token) + frame(0x81, "ghp_a");
        };
        for (const std::size_t step : {3U, 1000U, 1U << 20}) {
            const Redactor socket{m_all, {{}, "GET", "/", "shop.test", {}, true}};
            const std::string sent = frames(githubToken());
            std::string arrived;
            for (std::size_t at = 0; at < sent.size(); at += step)
                arrived += socket.take(sent.substr(at, step));
            QVERIFY(arrived == frames("REDACTED" + std::string(32, 'X')));
        }
    }

    void endlessEmptyFramesAreRefused()
    {
        const Redactor socket{m_all, {{}, "GET", "/", "shop.test", {}, true}};
        std::string frames = frame(0x01, "ghp_");
        for (int count = 0; count < 20'000; ++count)
            frames += frame(0x00, "");
        QVERIFY_THROWS_EXCEPTION(Error, socket.take(frames));
    }
};

QTEST_GUILESS_MAIN(ScannerTest)
#include "ScannerTest.moc"
