#include "engine/actions/PushReview.h"
#include "engine/base/Error.h"
#include "engine/base/Process.h"
#include "engine/base/Text.h"

#include <QTemporaryDir>
#include <QTest>

#include <random>

using namespace cordon;
using namespace std::string_literals;

namespace {

const std::string none(40, '0');
const std::string one(40, '1');
const std::string two(40, '2');
const std::string emptyPack = "PACK\0\0\0\2\0\0\0\0"s + std::string(20, 'x');

std::string pkt(const std::string& line)
{
    return QString::asprintf("%04zx", line.size() + 4).toStdString() + line;
}

std::string update(const std::string& from, const std::string& to, const std::string& rest)
{
    return pkt(from + ' ' + to + ' ' + rest);
}

std::string certificate(const std::string& body)
{
    return pkt("push-cert\0report-status"s) + pkt("certificate version 0.1\n") + pkt("\n") + body
           + pkt("-----BEGIN PGP SIGNATURE-----\n") + pkt("\n") + pkt("abc\n");
}

QString textOf(const Push& push)
{
    std::vector<std::string> words;
    words.reserve(push.updates.size() + push.options.size());
    for (const RefUpdate& each : push.updates)
        words.push_back((each.deletes() ? "-" : (each.creates() ? "+" : "")) + each.ref);
    words.insert(words.end(), push.options.begin(), push.options.end());
    return QString::fromStdString(join(words, " "));
}

/// A repository in which a script may use `c FILE` to commit a change, and must set $old and $new.
class Repository {
public:
    explicit Repository(const QString& script, const std::string& format = "sha1")
    {
        runChecked(
            "prepare a repository",
            {.arguments = {"bash", "-ec", "git init -qb main --object-format=" + format + R"sh( .
        git config user.name T; git config user.email t@example.com
        c() { mkdir -p "$(dirname "$1")"; echo "$RANDOM $*" >> "$1"; git add -A; git commit -qm "Change $1"; }
        id() { git rev-parse "${1:-HEAD}"; }
        echo '/sent*' > .git/info/exclude; c README.md; c CLAUDE.md; old=$(id); tip=$old; ref=refs/heads/main
        send() { new=${new:-$(id)}; { echo $new; if git cat-file -e $tip; then echo ^$tip; fi; } |
            git pack-objects -q --revs --thin --delta-base-offset --stdout > sent.pack; }
        )sh" + script.toStdString() + R"(
        [ -e sent.pack ] || send
        echo -n "$old $new $ref" > sent.line; echo -n $tip > sent.tip)"},
             .environment = {{"PATH=/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM=1"}},
             .folder = folder()});
    }

    [[nodiscard]] Path folder() const { return m_folder.path().toStdString(); }
    [[nodiscard]] std::string bytes() const
    {
        return pkt(readFile(folder() / "sent.line")) + "0000" + readFile(folder() / "sent.pack");
    }

    [[nodiscard]] Action review(const std::string& sent, bool isShared = true) const
    {
        PushReader reader;
        reader.feed(sent);
        return reviewPush(reader.push(), {"git.test", 443}, "acme/shop",
                          std::vector{readFile(folder() / "sent.tip")},
                          {isShared ? std::vector{folder()} : std::vector<Path>{}, {"deploy/**"}});
    }

private:
    QTemporaryDir m_folder;
};

} // namespace

class GitPushTest final : public QObject {
    Q_OBJECT
private slots:
    void readsAPushInPiecesOfAnySize_data()
    {
        QTest::addColumn<QByteArray>("sent");
        QTest::addColumn<QString>("read");
        const auto row = [](const char* name, const std::string& sent, const char* read) {
            QTest::newRow(name) << QByteArray::fromStdString(sent) << read;
        };
        row("several refs",
            update(one, two, "a\0report-status"s) + update(none, two, "b\n")
                + update(one, none, "c") + "0000" + emptyPack,
            "a +b -c");
        row("a deletion has no pack", update(one, none, "a") + "0000", "-a");
        row("nothing", "0000", "");
        row("shallow", pkt("shallow " + one + '\n') + update(one, none, "a") + "0000", "-a");
        row("options", update(one, none, "a\0 push-options"s) + "0000" + pkt("ci.skip") + "0000",
            "-a ci.skip");
        row("options asked for on a later line",
            update(one, none, "a") + update(one, none, "b\0push-options"s) + "0000" + pkt("x")
                + "0000",
            "-a -b x");
        row("signed", certificate(update(one, none, "a\n")) + pkt("push-cert-end\n") + "0000",
            "-a");
        row("SHA-256", update(std::string(64, 'A'), std::string(64, '0'), "a") + "0000", "-a");
    }

    void readsAPushInPiecesOfAnySize()
    {
        QFETCH(QByteArray, sent);
        QFETCH(QString, read);
        for (const qsizetype size : {1, 7, 1000}) {
            PushReader reader;
            bool enough = false;
            qsizetype at = 0;
            for (; !enough && at < sent.size(); at += size)
                enough = reader.feed(sent.mid(at, size).toStdString());
            QVERIFY(enough);
            QCOMPARE(textOf(reader.push()), read);
        }
    }

    void refusesWhatAServerCouldReadOtherwise_data()
    {
        QTest::addColumn<QByteArray>("sent");
        const auto row = [](const char* name, const std::string& sent) {
            QTest::newRow(name) << QByteArray::fromStdString(sent);
        };
        row("no packet", "GET /");
        row("a length with a sign", "+032" + one);
        row("a delimiter", "0001");
        row("a short id", update("abc", two, "a"));
        row("two lengths of id", update(one, std::string(64, '2'), "a"));
        row("two lines in a packet", update(one, two, "a\n" + one + ' ' + none + " b"));
        row("a second signature",
            certificate("") + update(one, none, "a\n") + pkt("-----BEGIN PGP SIGNATURE-----\n"));
        row("commands in a certificate's head",
            pkt("push-cert") + pkt("x\n\n" + one + ' ' + none + " a\n"));
        row("a certificate without its end", certificate("") + "0000");
        std::string many;
        while (many.size() < 3 << 20)
            many += update(one, none, std::string(900, 'a'));
        row("too many refs", many);
    }

    void refusesWhatAServerCouldReadOtherwise()
    {
        QFETCH(QByteArray, sent);
        QVERIFY_THROWS_EXCEPTION(Error, PushReader{}.feed(sent.toStdString()));
    }

    void claimsOnlyWhatHashedObjectsProve_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("sentence");
        const QString rewrite = "git reset -q --hard HEAD~; git checkout -q $old .; c a; ";
        const QString loose = "f() { echo .git/objects/${1:0:2}/${1:2}; }; ";
        const QString created = "old=${old//?/0}; ";
        const QString rewriting =
            "push 1 commit to main of acme/shop, rewriting history, with changes to CLAUDE.md";
        const QString unchecked =
            "push to main of acme/shop (Cordon could not check whether it rewrites history)";
        QTest::newRow("forwards") << "c a; c b; c a" << "push 3 commits to main of acme/shop";
        QTest::newRow("packed, with deltas") << "seq 40 | xargs touch; for i in 1 2 3 4 5 6; do c "
                                                "7; done; git gc -q; send; echo -n > sent.pack"
                                             << "push 6 commits to main of acme/shop";
        QTest::newRow("forced") << "c a; old=$(id); tip=$old; git reset -q --hard HEAD~; c b; c d"
                                << "push 2 commits to main of acme/shop, rewriting history";
        QTest::newRow("rewound")
            << "new=$(id HEAD~)"
            << "rewind main of acme/shop, rewriting history, with changes to CLAUDE.md";
        QTest::newRow("a merge of an older branch")
            << "git checkout -qb side HEAD~; c a; git checkout -q main; git merge -q --no-edit side"
            << "push 2 commits to main of acme/shop";
        QTest::newRow("over commits that were never fetched")
            << "c a; old=${old//?/1}"
            << "push to main of acme/shop, rewriting history (Cordon could not check which files "
               "it changes)";
        QTest::newRow("a graft") << rewrite + "echo $(id) $old > .git/info/grafts" << rewriting;
        QTest::newRow("a replacement") << rewrite + "git replace --graft HEAD $old" << rewriting;
        QTest::newRow("another object under its id")
            << loose + rewrite
                   + "new=$(id); git reset -q --hard $old; c b; echo -n > sent.pack; cp -f $(f "
                     "$(id)) $(f $new)"
            << unchecked;
        QTest::newRow("a pipe under its id")
            << loose
                   + "c a; new=$(id); echo -n > sent.pack; rm -f $(f $new); mkfifo $(f $new) "
                     ".git/objects/pack/a.idx"
            << unchecked;
        QTest::newRow("a new branch") << "c a; c b; ref=refs/heads/cart; " + created
                                      << "push 2 commits to the new branch cart of acme/shop";
        QTest::newRow("a new tag") << "git tag -m v1 v1; new=$(id v1); ref=refs/tags/v1; " + created
                                   << "create the tag v1 of acme/shop";
        QTest::newRow("a moved tag") << "c a; ref=refs/tags/v1" << "move the tag v1 of acme/shop";
        QTest::newRow("a deletion")
            << "send; new=${old//?/0}" << "delete the branch main of acme/shop";
        QTest::newRow("protected files, one of them changed back")
            << "c .github/workflows/ci.yml; git revert --no-edit HEAD; c deploy/key"
            << "push 3 commits to main of acme/shop, with changes to .github/workflows/ci.yml and "
               "deploy/key";
    }

    void claimsOnlyWhatHashedObjectsProve()
    {
        QFETCH(QString, script);
        QFETCH(QString, sentence);
        const Repository repository{script};
        QCOMPARE(QString::fromStdString(repository.review(repository.bytes()).question.summary)
                     .remove("**"),
                 sentence);
    }

    void checksSha256Repositories()
    {
        const Repository repository{"c a; git gc -q; c .envrc", "sha256"};
        QCOMPARE(repository.review(repository.bytes()).question.summary,
                 "push 2 commits to **main** of **acme/shop**, with changes to **.envrc**");
    }

    void usesThePackForARepositoryThatTheHostCannotSee()
    {
        const Repository repository{"for i in 1 2 3 4; do c a; done"};
        const Action action = repository.review(repository.bytes(), false);
        QCOMPARE(action.question.summary, "push 4 commits to **main** of **acme/shop** (Cordon "
                                          "could not check which files it changes)");
        QVERIFY(action.params["force"] == false);
    }

    void putsWhatLosesWorkFirst()
    {
        const Repository repository{"c a"};
        std::string sent;
        for (int count = 0; count < 300; ++count)
            sent += update(none, one, "refs/heads/" + std::to_string(count));
        const Question question =
            repository.review(sent + update(one, none, "refs/heads/main") + "0000").question;
        QVERIFY(question.summary.starts_with("update 301 refs of **acme/shop**, deleting 1"));
        QVERIFY(question.detail.starts_with("To git.test/acme/shop\n\nrefs/heads/main\n"));
    }

    void neverTakesADamagedForcedPushForAPlainOne()
    {
        const Repository repository{"git reset -q --hard HEAD~; for i in 1 2 3 4; do c a; done"};
        const std::string whole = repository.bytes();
        const std::size_t pack = whole.find("PACK");
        std::mt19937 random{4};
        for (int round = 0; round < 200; ++round) {
            std::string sent = whole;
            sent[pack + random() % (sent.size() - pack)] = static_cast<char>(random());
            QVERIFY(repository.review(sent, round % 2 == 0).params["force"] != false);
        }
    }

    void hasEnoughOfALargePackSoon()
    {
        PushReader reader;
        // One commit that never ends: zlib's head, and then blocks with nothing in them.
        QVERIFY(!reader.feed(update(one, two, "a") + "0000PACK\0\0\0\2\0\0\0\1\x15\x78\x01"s));
        std::string blocks;
        while (blocks.size() < 30'000)
            blocks += "\0\0\0\xff\xff"s;
        std::size_t fed = 0;
        while (!reader.feed(blocks) && fed < 8 << 20)
            fed += blocks.size();
        QVERIFY(fed > 512 << 10 && fed < 2 << 20);
    }

    void readsTheServersReport()
    {
        for (const char* bands : {"side-band-64k", "quiet"}) {
            const Push push{{{one, two, "refs/heads/a"}}, {"report-status", bands}};
            ReportReader reader{push};
            QCOMPARE(reader.failure(), "the server's report did not come");
            reader.feed(pushRefusal(push, "no"));
            QVERIFY(reader.failure().starts_with("the server rejected refs/heads/a "));
        }
    }
};

QTEST_GUILESS_MAIN(GitPushTest)
#include "GitPushTest.moc"
