// The small, pure parts around a sandbox.

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/guest/StandIns.h"
#include "engine/runtime/Libvirt.h"
#include "engine/runtime/Processor.h"
#include "engine/terminal/TerminalFilter.h"

#include <QTest>

using namespace cordon;
using namespace std::string_literals;

namespace {

} // namespace

class PartsTest : public QObject {
    Q_OBJECT
private slots:
    void theTerminalFilterDropsWhatReachesBeyondTheScreen_data()
    {
        QTest::addColumn<QByteArray>("printed");
        QTest::addColumn<QByteArray>("shown");
        const auto passes = [](const char* name, const QByteArray& text) {
            QTest::newRow(name) << text << text;
        };
        const auto drops = [](const char* name, const QByteArray& text) {
            QTest::newRow(name) << "a" + text + "z" << QByteArray{"az"};
        };
        passes("text", "caf\xc3\xa9 \xc2\xa3 \xe2\x9c\x93\r\n\a");
        passes("colours and movement", "\x1b[1;38;2;1;2;3mx\x1b[2J\x1b[?1049h\x1b(B\x1b[22;0t");
        passes("a title", "\x1b]0;shop\a");
        passes("a link", "\x1b]8;;https://example.com\x1b\\x\x1b]8;;\x1b\\");
        drops("the clipboard", "\x1b]52;c;cm0gLXJm\a");
        drops("the clipboard, zero-padded", "\x1b]052;c;?\x1b\\");
        drops("a file transfer", "\x1b]1337;File=name=eA==:eA==\a");
        drops("graphics from a file", "\x1b_Gt=f;L2V0Yy9wYXNzd2Q=\x1b\\");
        drops("a device string", "\x1bP+q544e\x1b\\");
        drops("a multiplexer's pass-through", "\x1bPtmux;\x1b\x1b]52;c;eA==\a");
        drops("one inside a title", "\x1b]0;x\x1b]52;c;eA==\a");
        drops("a report of the title", "\x1b[21t");
        drops("printing", "\x1b[5i");
        QTest::newRow("an eight-bit introducer") << QByteArray{"\xc2\x9d"
                                                               "52;c;eA=="}
                                                 << QByteArray{"52;c;eA=="};
        QTest::newRow("a control inside the introducer")
            << QByteArray{"\x1b\n]52;c;"} << QByteArray{"\n]52;c;"};
    }

    void theTerminalFilterDropsWhatReachesBeyondTheScreen()
    {
        QFETCH(QByteArray, printed);
        QFETCH(QByteArray, shown);
        QCOMPARE(TerminalFilter{}.filter(printed.toStdString()), shown.toStdString());

        TerminalFilter filter;
        std::string byteByByte;
        for (const char byte : printed)
            byteByByte += filter.filter({&byte, 1});
        QCOMPARE(byteByByte, shown.toStdString());
    }

    void printableTextIsInert()
    {
        QCOMPARE(printable("\U000e0041\ufe01\U0001f600"), "\\u{e0041}\\ufe01\U0001f600");
        QCOMPARE(printable("a\x1b[31m\n\xe2\x80\xae\xff\xc3\xa9"),
                 "a\\x1b[31m\\x0a\\u202e\\xff\xc3\xa9");
    }

    void aNameGetsAStandInThatLeadsBackToIt()
    {
        guest::StandIns standIns;
        const std::string question = "\x12\x34\1\0\0\1\0\0\0\0\0\0\3API\7example\0"s;
        const auto answer = standIns.answer(question + "\0\1\0\1"s);
        QVERIFY(answer && answer->ends_with("\xc6\x12\0\2"s));
        QCOMPARE(standIns.hostFor(0xc6120002), "api.example");
        QCOMPARE(standIns.hostFor(0xc0000207), "192.0.2.7");
        QCOMPARE(standIns.answer(question + "\0\x1c\0\1"s)->at(7), 0);
        for (std::size_t size = 0; size < question.size() + 4; ++size)
            QVERIFY(!standIns.answer((question + "\0\1\0\1"s).substr(0, size)));
    }

    void kvmNeedsTheFlagAndTheDevice()
    {
        const char* capable = "model name\t: x\nflags\t\t: fpu vmx sse2\n";
        QVERIFY(!whyNoKvm(capable, true, false));
        QVERIFY(!whyNoKvm("flags\t\t: svm\n", true, false));
        QVERIFY(whyNoKvm(capable, false, false)->remedy.find("kvm") != std::string::npos);
        QVERIFY(whyNoKvm(capable, true, true));
        QVERIFY(whyNoKvm("flags\t\t: fpu svm_lock hypervisor\n", true, false));
    }

    void theAdapterRunsADomainThroughItsLife()
    {
        Libvirt libvirt{"test:///default"};
        libvirt.create("<domain type='test'><name>cordon-test</name><memory>8192</memory>"
                       "<os><type>hvm</type></os></domain>",
                       false);
        QVERIFY(libvirt.exists("cordon-test"));
        libvirt.setPaused("cordon-test", true);
        libvirt.setPaused("cordon-test", false);
        libvirt.destroy("cordon-test");
        QVERIFY(!libvirt.exists("cordon-test"));
        libvirt.destroy("cordon-test");
        QVERIFY_THROWS_EXCEPTION(Error, libvirt.setPaused("cordon-test", true));
        QVERIFY_THROWS_EXCEPTION(Error, libvirt.create("<domain/>", false));
    }
};

QTEST_GUILESS_MAIN(PartsTest)
#include "PartsTest.moc"
