#include "engine/config/TomlEdit.h"

#include "engine/base/Error.h"
#include "engine/policy/Field.h"

#include <QTest>

#include <random>

using namespace cordon;

namespace {

using Operation = TomlEdit::Operation;

Json meaningOf(const std::string& text)
{
    return jsonOf(parseDocument(text, "policy.toml"));
}

TomlEdit adding(const std::string& host)
{
    return {Operation::Add, "network", {}, "allow", host};
}

TomlEdit removing(const std::string& host)
{
    return {Operation::Remove, "network", {}, "allow", host};
}

std::optional<ErrorCode> refusalOf(const std::function<void()>& attempt)
{
    try {
        attempt();
    } catch (const Error& error) {
        return error.code();
    }
    return std::nullopt;
}

} // namespace

Q_DECLARE_METATYPE(TomlEdit)

class TomlEditTest final : public QObject {
    Q_OBJECT
private slots:
    void changesOnlyWhatWasAsked_data()
    {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<TomlEdit>("edit");
        QTest::addColumn<QByteArray>("after");
        const auto row = [](const char* name, const char* before, const TomlEdit& edit,
                            const char* after) {
            QTest::newRow(name) << QByteArray{before} << edit << QByteArray{after};
        };
        row("no file", "", adding("a"), "version = 1\n\n[network]\nallow = [\"a\"]\n");
        row("no last line end", "version = 1", adding("a"),
            "version = 1\n\n[network]\nallow = [\"a\"]\n");
        row("one line", "network.allow = ['é'] # mine\n", adding("a"),
            "network.allow = ['é', \"a\"] # mine\n");
        row("no last comma", "network.allow = [\n\t'b' # why\n]\n", adding("a"),
            "network.allow = [\n\t'b', # why\n\t\"a\",\n]\n");
        row("dotted sibling", "network.deny = ['b']\r\n", adding("a"),
            "network.deny = ['b']\r\nnetwork.allow = [\"a\"]\r\n");
        row("inline table", "network = { deny = ['b'] }\n", adding("a"),
            "network = { deny = ['b'], allow = [\"a\"] }\n");
        row("byte-order mark", "\xEF\xBB\xBFnetwork.allow = ['a', 'b']\n", removing("a"),
            "\xEF\xBB\xBFnetwork.allow = ['b']\n");
        row("in place", "network.allow = [\n  'a', # why\n  'b',\n]\n",
            {Operation::Replace, "network", {}, "allow", "c", "a"},
            "network.allow = [\n  \"c\", # why\n  'b',\n]\n");
        row("there already", "network.allow = ['a']\n", adding("a"), "network.allow = ['a']\n");
        row("not there", "version = 1\n", removing("a"), "version = 1\n");
        row("a value", "[limits]\nmemory  =  '1GiB' # enough\n",
            {Operation::Set, "limits", {}, "memory", "2GiB"},
            "[limits]\nmemory  =  \"2GiB\" # enough\n");
        row("a named table", "[[alert]]\nname = 'a'\n\n[[alert]]\nname = 'b'\n",
            {Operation::Set, "alert", "a", "above", 7},
            "[[alert]]\nname = 'a'\nabove = 7\n\n[[alert]]\nname = 'b'\n");
    }

    void changesOnlyWhatWasAsked()
    {
        QFETCH(QByteArray, before);
        QFETCH(TomlEdit, edit);
        QFETCH(QByteArray, after);
        QCOMPARE(QByteArray::fromStdString(applyEdit(before.toStdString(), edit, "policy.toml")),
                 after);
    }

    void anItemStaysOneItem()
    {
        const std::string hostile = "a\"]\n[sandbox]\nsudo = true # '''\\";
        const Json meaning = meaningOf(applyEdit("", adding(hostile), "policy.toml"));
        QVERIFY(meaning["network"]["allow"] == Json::array({hostile}));
        QVERIFY(!meaning.contains("sandbox"));
    }

    void refusesWhatItCannotWriteFaithfully()
    {
        const auto refusal = [](const std::string& text, const TomlEdit& edit) {
            return refusalOf([&] { std::ignore = applyEdit(text, edit, "policy.toml"); });
        };
        QCOMPARE(refusal("[network", adding("a")), ErrorCode::Policy);
        QCOMPARE(refusal("network = 1", adding("a")), ErrorCode::Policy);
        QCOMPARE(refusal("network.allow = 'b'", adding("a")), ErrorCode::Policy);
        QCOMPARE(refusal("network.allow = [\n'b', # why\n]",
                         {Operation::Unset, "network", {}, "allow", {}}),
                 ErrorCode::Unsupported);
    }

    void refusesAMalformedEdit()
    {
        const Json good{{"op", "add"}, {"table", "network"}, {"key", "allow"}, {"value", "a"}};
        QCOMPARE(TomlEdit::from(good).operation, Operation::Add);
        for (const Json& change : {Json{{"op", "append"}}, Json{{"table", "network]\n[sandbox"}},
                                   Json{{"table", "a..b"}}, Json{{"key", ""}}, Json{{"key", 1}},
                                   Json{{"value", nullptr}}}) {
            Json bad = good;
            bad.update(change);
            QCOMPARE(refusalOf([&] { std::ignore = TomlEdit::from(bad); }),
                     ErrorCode::InvalidInput);
        }
    }

    void anyRunOfEditsKeepsEveryComment()
    {
        const std::vector<std::string> layouts{
            "# one\nversion = 1 # two\n[network] # three\nallow = ['h0', 'h1'] # four\n",
            "\xEF\xBB\xBF# one\r\n[network] # two\r\nallow = [ # three\r\n  'h0', 'h1', # "
            "four\r\n]",
            "# one\nnetwork.allow = [\n  'h0' # two\n  , 'h1' # three\n]\n\n\n# four",
            "network = { allow = ['h0','h1'] } # one\n# two\n[files] # three\n# four\n"};
        std::mt19937 random{6};
        for (std::string text : layouts) {
            std::vector<std::string> hosts{"h0", "h1"};
            for (int step = 0; step < 200; ++step) {
                const std::string host = 'h' + std::to_string(random() % 4);
                const bool had = std::erase(hosts, host) > 0;
                if (!had)
                    hosts.push_back(host);
                text = applyEdit(text, had ? removing(host) : adding(host), "policy.toml");
                QVERIFY2(meaningOf(text)["network"]["allow"] == Json(hosts), text.c_str());
                for (const char* comment : {"# one", "# two", "# three", "# four"})
                    QVERIFY2(text.find(comment) != std::string::npos, text.c_str());
            }
            QCOMPARE_LT(text.size(), 200U);
        }
    }
};

QTEST_APPLESS_MAIN(TomlEditTest)
#include "TomlEditTest.moc"
