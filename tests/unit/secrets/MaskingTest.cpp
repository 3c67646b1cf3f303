#include "engine/base/Error.h"
#include "engine/placeholders/HeldSecrets.h"
#include "engine/placeholders/ReplyMasker.h"

#include <QTest>

#include <random>

using namespace cordon;

namespace {

const std::string value = "s3cr/t+v<l\"ue=42";

Masker maskerOf(MaskList masks)
{
    return Masker{std::make_shared<MaskList>(std::move(masks))};
}

Masker masker()
{
    return maskerOf(masksFor(value, "HELD"));
}

/// What the definition says, with no thought of speed or of pieces.
std::string maskedNaively(const std::string& text, const MaskList& masks)
{
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
        Mask longest{"", text.substr(at, 1)};
        for (const Mask& mask : masks) {
            if (text.substr(at).starts_with(mask.hidden)
                && mask.hidden.size() > longest.hidden.size())
                longest = mask;
        }
        result += longest.shown;
        at += std::max<std::size_t>(longest.hidden.size(), 1);
    }
    return result;
}

std::string frame(int first, const std::string& payload)
{
    return std::string{static_cast<char>(first), static_cast<char>(payload.size())} + payload;
}

} // namespace

class MaskingTest : public QObject {
    Q_OBJECT

private slots:
    void hidesEachSpellingWhereverItIsCut_data()
    {
        QTest::addColumn<QByteArray>("spelling");
        const QByteArray raw = value.c_str();
        QTest::newRow("as it is") << raw;
        QTest::newRow("JSON") << QByteArray{R"(s3cr/t+v<l\"ue=42)"};
        QTest::newRow("PHP's JSON") << QByteArray{R"(s3cr\/t+v<l\"ue=42)"};
        QTest::newRow("Go's JSON") << QByteArray{"s3cr/t+v\\"
                                                 "u003cl\\\"ue=42"};
        QTest::newRow("URL") << raw.toPercentEncoding();
        QTest::newRow("URL in lower case") << raw.toPercentEncoding().toLower();
        QTest::newRow("HTML") << QString{raw}.toHtmlEscaped().toUtf8();
    }

    void hidesEachSpellingWhereverItIsCut()
    {
        QFETCH(QByteArray, spelling);
        const std::string text =
            "got " + spelling.toStdString() + " twice " + spelling.toStdString();
        for (std::size_t cut = 0; cut <= text.size(); ++cut) {
            Masker stream = masker();
            std::string seen{stream.take(std::string_view{text}.substr(0, cut))};
            seen += stream.take(std::string_view{text}.substr(cut), true);
            QCOMPARE(seen, "got HELD twice HELD");
            QCOMPARE(stream.count(), 2U);
        }
    }

    void hidesBase64AtEachAlignment()
    {
        for (const QByteArray user : {"a:", "ab:", "abc:"}) {
            const std::string seen =
                masker().masked((user + value.c_str()).toBase64().toStdString());
            QVERIFY2(seen.find("HELD") != std::string::npos && seen.size() <= 14, seen.c_str());
        }
    }

    void agreesWithTheDefinitionOnOverlappingValues()
    {
        std::mt19937 random{4};
        const auto word = [&](std::size_t most) {
            std::string text(random() % most + 1, 'a');
            std::ranges::generate(text, [&] { return "ab"[random() % 2]; });
            return text;
        };
        for (int round = 0; round < 3000; ++round) {
            const MaskList masks{{word(3), "1"}, {word(6), "2"}, {word(9), "3"}};
            Masker stream = maskerOf(masks);
            std::string text;
            std::string seen;
            for (int piece = 0; piece < 8; ++piece) {
                const std::string bytes = word(10);
                text += bytes;
                seen += stream.take(bytes, piece == 7);
            }
            QCOMPARE(seen, maskedNaively(text, masks));
        }
    }

    void holdsBackOnlyWhatMayBecomeTheValue()
    {
        Masker stream = masker();
        QCOMPARE(stream.take("data: s3cr\n\n"), "data: s3cr\n\n");
        QCOMPARE(stream.take("data: s3cr"), "data: ");
        QCOMPARE(stream.take("ee\n\n"), "s3cree\n\n");
    }

    void hidesEarlierValuesInOpenStreamsToo()
    {
        const SecretBinding binding{.name = "KEY"};
        KnownValues known;
        const Masker open = known.masker();
        known.addValue({&binding, "HELD"}, "first-value");
        known.addValue({&binding, "HELD"}, "second-value");
        QCOMPARE(open.masked("first-value second-value"), "HELD HELD");
    }

    void masksAMessageAcrossFramesAndAPing()
    {
        const std::string sent = frame(0x01, "<" + value.substr(0, 5)) + frame(0x89, value)
                                 + frame(0x80, value.substr(5) + ">") + frame(0x81, "")
                                 + frame(0x82, "s3");
        FrameMasker frames{masker()};
        std::string seen;
        for (const char byte : sent)
            seen += frames.take({&byte, 1});
        QCOMPARE(seen, frame(0x01, "<") + frame(0x89, "HELD") + frame(0x80, "HELD>")
                           + frame(0x81, "") + frame(0x82, "s3"));
    }

    void passesAnEndlessFrameOnInFragments()
    {
        using namespace std::string_literals;
        FrameMasker frames{masker()};
        const std::string piece(FrameMasker::maxFrameBytes, 'x');
        QCOMPARE(frames.take("\x82\x7f\0\0\1\0\0\0\0\0"s + piece),
                 "\x02\x7f\0\0\0\0\0\4\0\0"s + piece);
        QCOMPARE(frames.take(piece), "\0\x7f\0\0\0\0\0\4\0\0"s + piece);
    }

    void masksTheHeadAndTrailersAndInflatesTheBody()
    {
        ReplyMasker reply{masker()};
        Response response{
            {{{"Location", "/?k=" + value}, {"Content-Encoding", "deflate"}}, true, 30},
            302,
            value};
        reply.maskHead(response);
        std::string body;
        const auto sink = [&](std::string_view bytes) { body += bytes; };
        reply.maskData(qCompress(("is " + value + " s3").c_str()).mid(4).toStdString(), sink);
        Headers trailers{{"X-Seen", value}};
        reply.maskEnd(trailers, sink);

        QCOMPARE(response.headers, (Headers{{"Location", "/?k=HELD"}}));
        QCOMPARE(response.reason, "HELD");
        QVERIFY(!response.length);
        QCOMPARE(body, "is HELD s3");
        QCOMPARE(trailers[0].value, "HELD");
    }

    void failsWhatItCannotRead()
    {
        Response brotli{{{{"Content-Encoding", "br"}}, true}, 200};
        QVERIFY_THROWS_EXCEPTION(Error, ReplyMasker{masker()}.maskHead(brotli));
        QVERIFY_THROWS_EXCEPTION(Error, (void)FrameMasker{masker()}.take(frame(0xc1, "packed")));
    }

    void asksForAWholePlainReply()
    {
        Request request{{{{"accept-encoding", "br"},
                          {"Range", "bytes=0-3"},
                          {"Accept", "*/*"},
                          {"Sec-WebSocket-Extensions", "permessage-deflate"}}}};
        ReplyMasker::prepare(request);
        QCOMPARE(request.headers, (Headers{{"Accept", "*/*"}, {"Accept-Encoding", "identity"}}));
    }
};

QTEST_GUILESS_MAIN(MaskingTest)
#include "MaskingTest.moc"
