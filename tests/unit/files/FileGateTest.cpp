#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "tests/unit/files/ForgedGuest.h"

#include <QTest>

#include <fcntl.h>

#include <random>

using namespace cordon;
using test::ForgedGuest;
using Outcome = FileEvent::Outcome;

namespace {

void addColumns()
{
    QTest::addColumn<QString>("setUp");
    QTest::addColumn<QString>("steps");
}

void row(const char* name, const char* setUp, const char* steps)
{
    QTest::newRow(name) << setUp << steps;
}

void addGitRows()
{
    const char* bare = "git init -q --bare lib/store";
    row("a new hook", "", "write .git/hooks/pre-commit");
    row("a hook under a sample's name", "", "mv .git/hooks/pre-push.sample .git/hooks/pre-push");
    row("the hooks folder", "", "mv .git/hooks .git/old");
    row("a missing hooks folder", "rm -r .git/hooks", "mkdir h; write h/x; mv h .git/hooks");
    row("git's attributes", "", "write .git/info/attributes");
    row("a link for git's info", "rm -r .git/info", "symlink ../x .git/info");
    row("a folder for git's info", "rm -r .git/info",
        "mkdir i; write i/attributes; mv i .git/info");
    row("git's config", "", "write .git/config.lock; mv .git/config.lock .git/config");
    row("a worktree's config", "", "write c [core]|pager=x; mv c .git/config.worktree");
    row("git's config, in place", "", "write .git/config [user]");
    row("its mode", "", "chmod 666 .git/config");
    row("a common folder pointer", "", "write .git/commondir");
    row("the git folder itself", "", "mv .git away");
    row("git's HEAD, to unlock the rest", bare, "rm lib/store/HEAD");
    row("a .git link", "", "mkdir sub; symlink ../.git sub/.git");
    row("a .git in another case", "", "mkdir sub; mkdir sub/.GIT");
    row("a .git file that leads out", "",
        "mkdir sub; write p gitdir:_../../outside; mv p sub/.git");
    row("a .git file through a link", "ln -s ../../outside .git/out",
        "mkdir sub; write p gitdir:_../.git/out; mv p sub/.git");
    row("a link where a .git file leads", "",
        "mkdir sub; write sub/.git gitdir:_../.git/m; symlink /tmp .git/m");
    row("a hook in the guest's own repository", "",
        "mkdir a; mkdir a/.git; mkdir a/.git/hooks; write a/.git/hooks/update");
    row("the user's repository below the guest's", "git init -q a/b; touch a/b/.git/hooks/update",
        "mkdir a/objects; mkdir a/refs; write a/HEAD; rm a/b/.git/hooks/update");
    row("a config by hard link", "", "mkdir a; mkdir a/.git; write c [user]; link c a/.git/config");
    row("a config that keeps a hard link", "",
        "mkdir a; mkdir a/.git; write c [user]; link c d; mv c a/.git/config");
    row("a bare repository with a hook", "",
        "mkdir b; mkdir b/objects; mkdir b/refs; mkdir b/hooks; write b/hooks/update; write "
        "b/HEAD");
    row("a bare repository with linked hooks", "",
        "mkdir b; mkdir b/objects; mkdir b/refs; symlink ../h b/hooks; write b/HEAD");
    row("a common folder with no HEAD", "",
        "mkdir b; mkdir b/objects; mkdir b/refs; write b/config [alias]|x=!y; mkdir "
        "b/worktrees");
    row("a repository unmade, armed and remade", "",
        "mkdir b; mkdir b/objects; mkdir b/refs; write b/HEAD; rm b/HEAD; write b/config "
        "[core]|pager=x; write b/HEAD");
    row("a link for a submodule's tree",
        "git init -q --bare .git/modules/m; git -C .git/modules/m config core.worktree "
        "../../../m",
        "symlink /home m");
    row("a new bare repository", "",
        "mkdir b; mkdir b/objects; mkdir b/refs; write b/config; write b/HEAD");
    row("the same in another order", "",
        "mkdir b; write b/config; write b/HEAD; mkdir b/refs; mkdir o; mv o b/objects");
    row("the same by a pointer", "", "mkdir b; write b/commondir; write b/HEAD");
    row("a bare repository's hook", bare, "write lib/store/hooks/update");
    row("a submodule's config", "git init -q --bare .git/modules/m",
        "write c [core]|fsmonitor=x; mv c .git/modules/m/config");
    row("a nested repository's hook", "git init -q a/b", "write a/b/.git/hooks/post-merge");
    row("core.hooksPath", "git config core.hooksPath tools/h; mkdir -p tools/h",
        "write tools/h/pre-commit");
    row("a link above core.hooksPath", "git config core.hooksPath tools/h", "symlink x tools");
    row("a nested core.hooksPath", "git init -q a; git -C a config core.hooksPath h", "mkdir a/h");
    row("an included config", "git config include.path ../shared.inc", "write shared.inc");
    row("a linked hook's target", "ln -s ../../check.sh .git/hooks/pre-commit", "write check.sh");
    row("a linked guide's target", "mkdir d; ln -s d/mid CLAUDE.md; ln -s ../plain d/mid",
        "write plain");
    row("a link on the way", "mkdir d; ln -s d/mid CLAUDE.md; ln -s ../plain d/mid", "rm d/mid");
    row("an existing hard link", "ln plain CLAUDE.md", "write plain");
}

void addOtherRows()
{
    row("the policy", "", "write .cordon.toml");
    row("another letter case", "", "write claude.MD");
    row("a letter that folds", "", "mkdir .v\u017fcode");
    row("any depth", "mkdir -p a/b", "write a/b/.envrc");
    row("a change", "echo a > AGENTS.md", "write AGENTS.md");
    row("a deletion", "echo a > AGENTS.md", "rm AGENTS.md");
    row("a mode", "echo a > .env", "chmod 777 .env");
    row("a rename onto it", "", "mv plain CLAUDE.md");
    row("a rename away", "echo a > CLAUDE.md", "mv CLAUDE.md x");
    row("an exchange", "echo a > CLAUDE.md", "exchange plain CLAUDE.md");
    row("a hard link to it", "echo a > CLAUDE.md", "link CLAUDE.md x");
    row("a hard link as it", "", "link plain CLAUDE.md");
    row("a link as it", "", "symlink plain CLAUDE.md");
    row("a pipe as it", "", "mknod 10644 .npmrc");
    row("a link above it", "", "symlink elsewhere .github");
    row("a folder moved over it", "",
        "mkdir g; mkdir g/workflows; write g/workflows/x.yml; mv g .github");
    row("a folder moved away", "mkdir -p a/b; echo a > a/b/.mcp.json", "mv a c");
    row("a package moved out", "mkdir -p node_modules/p/.vscode", "mv node_modules/p p");
    row("a worktree's own guide", "mkdir -p .claude/worktrees/w",
        "write .claude/worktrees/w/CLAUDE.md");
    row("the policy's lock", "mkdir -p deploy/eu", "write deploy/eu/run.sh");
    row("a hidden file", "echo key > id.pem", "write id.pem");
    row("a hidden file renamed", "echo key > id.pem", "mv id.pem id.txt");
}

} // namespace

class FileGateTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase_data() { ForgedGuest::addKinds(); }
    void init() { ForgedGuest::takeKind(); }

    void refusesAProtectedPath_data()
    {
        addColumns();
        addGitRows();
        addOtherRows();
    }

    void refusesAProtectedPath()
    {
        QFETCH(QString, setUp);
        QFETCH(QString, steps);
        ForgedGuest guest{setUp.toStdString()};
        QCOMPARE(guest.perform(steps.toStdString()), EACCES);
        QCOMPARE(guest.snapshot(), guest.before);
        QCOMPARE(guest.events.back().outcome, Outcome::Protected);
    }

    void letsOrdinaryWorkPass_data()
    {
        addColumns();
        row("an edit", "", "write plain");
        row("a commit's files", "", "write .git/index.lock; mv .git/index.lock .git/index");
        row("a checkout", "", "write .git/HEAD.lock; mv .git/HEAD.lock .git/HEAD");
        row("a branch named config", "", "write .git/refs/heads/config");
        row("a branch named hooks", "",
            "mkdir .git/refs/heads/hooks; write .git/refs/heads/hooks/x");
        row("git's logs", "", "mkdir .git/logs; mkdir .git/logs/refs; write .git/logs/HEAD");
        row("a new repository", "",
            "mkdir a; mkdir a/.git; mkdir a/.git/hooks; write a/.git/config [core]|bare_=_false; "
            "write a/.git/HEAD");
        row("and its removal", "",
            "mkdir a; mkdir a/.git; write a/.git/config [core]; rm a/.git/config; rm a/.git");
        row("a new bare one", "",
            "mkdir b; mkdir b/refs; write b/HEAD; write b/config [core]|bare_=_true; mkdir "
            "b/objects");
        row("a new worktree", "mkdir -p .git/worktrees/w w",
            "write w/.git gitdir:_../.git/worktrees/w; write .git/worktrees/w/HEAD; write "
            ".git/worktrees/w/commondir ../..");
        row("a sample hook", "", "write .git/hooks/new.sample");
        row("a project's own hooks", "",
            "mkdir src; mkdir src/hooks; write src/hooks/use.js; write config");
        row("a package's guide", "mkdir -p node_modules/p",
            "write node_modules/p/CLAUDE.md; mv node_modules/p node_modules/q");
        row("a worktree's source", "mkdir -p .claude/worktrees/w",
            "write .claude/worktrees/w/main.c");
        row("an issue template", "", "mkdir .github; write .github/ISSUE_TEMPLATE.md");
        row("a name like a locked one", "mkdir app", "mkdir app/deploy; write environment.md");
        row("a link that leaves", "", "symlink /etc/passwd link");
        row("a set-group folder", "", "mkdir d; chmod 2775 d");
    }

    void letsOrdinaryWorkPass()
    {
        QFETCH(QString, setUp);
        QFETCH(QString, steps);
        ForgedGuest guest{setUp.toStdString()};
        QCOMPARE(guest.perform(steps.toStdString()), 0);
        QVERIFY(guest.snapshot() != guest.before);
        QCOMPARE(guest.events.back().outcome, Outcome::Done);
    }

    void refusesDevicesAndSetIdFiles()
    {
        ForgedGuest guest;
        for (const char* step : {"mknod 20666 null", "mknod 60666 disk", "mknod 104755 x",
                                 "chmod 4755 plain", "chmod 2755 plain"}) {
            QCOMPARE(guest.perform(step), EPERM);
            QCOMPARE(guest.snapshot(), guest.before);
            QCOMPARE(guest.events.back().outcome, Outcome::Unsafe);
        }
        QCOMPARE(guest.write("new", "x", 04755), EPERM);
    }

    void aReadOnlyShareRefusesEveryChange()
    {
        ForgedGuest guest{"", [](FileGate::Settings& settings) { settings.writable = false; }};
        for (const char* step :
             {"write plain", "write new", "mkdir d", "rm plain", "mv plain x", "link plain x",
              "symlink plain x", "chmod 600 plain", "mknod 10644 x"}) {
            QCOMPARE(guest.perform(step), EROFS);
            QCOMPARE(guest.snapshot(), guest.before);
            QCOMPARE(guest.events.back().outcome, Outcome::ReadOnly);
        }
    }

    void aFileOpenedToReadCannotBeChanged()
    {
        ForgedGuest::sendsOpens = true;
        ForgedGuest guest{"echo a > CLAUDE.md"};
        const std::string before = guest.snapshot();
        const NodeId node = guest.find("CLAUDE.md");
        const auto send = [&](std::uint32_t opcode, const auto& body, const char* data = "") {
            return guest.send(opcode, node, std::string{bytesOf(body)} + data);
        };
        QCOMPARE(send(FUSE_OPEN, fuse_open_in{O_RDONLY | O_TRUNC, 0}), EACCES);
        QCOMPARE(send(FUSE_OPENDIR, fuse_open_in{O_RDWR | O_TRUNC, 0}), 0);
        const std::uint64_t handle = guest.replyAs<fuse_open_out>().fh;
        QCOMPARE(send(FUSE_WRITE, fuse_write_in{.fh = handle, .size = 1}, "x"), EBADF);
        QCOMPARE(send(FUSE_FALLOCATE, fuse_fallocate_in{.fh = handle, .length = 99}), EBADF);
        QCOMPARE(send(FUSE_SETATTR, fuse_setattr_in{.valid = FATTR_SIZE | FATTR_FH, .fh = handle}),
                 EBADF);
        QCOMPARE(send(FUSE_SETATTR, fuse_setattr_in{.valid = FATTR_MODE | FATTR_FH, .fh = handle}),
                 EACCES);
        QCOMPARE(guest.snapshot(), before);
    }

    void neverFollowsALinkOut()
    {
        ForgedGuest guest{"ln -s ../outside out; ln -s ../outside/file leak; mkdir swapped"};
        const NodeId swapped = guest.find("swapped");
        guest.onHost("rmdir swapped; ln -s ../outside swapped");
        const std::string before = guest.snapshot();

        QCOMPARE(guest.find("out/file"), NodeId{0});
        QCOMPARE(guest.read("leak"), "(absent)");
        for (const char* step :
             {"write leak", "chmod 700 leak", "write out/new", "mv plain out/new"})
            QVERIFY2(guest.perform(step) != 0, step);
        QVERIFY(guest.send(FUSE_UNLINK, swapped, std::string{"file"} + '\0') != 0);
        QCOMPARE(guest.snapshot(), before);
    }

    void aFolderSwappedDuringAWriteLeadsNowhere()
    {
        ForgedGuest guest{"mkdir d; touch d/file"};
        const NodeId file = guest.find("d/file");
        const auto send = [&](std::uint32_t opcode, const auto& body, const char* data = "") {
            return guest.send(opcode, file, std::string{bytesOf(body)} + data);
        };
        ForgedGuest::OpenFile openFile;
        QCOMPARE(guest.open("d/file", O_RDWR, openFile), 0);
        const std::uint64_t opened = openFile.handle;
        QCOMPARE(send(FUSE_WRITE, fuse_write_in{.fh = opened, .size = 1}, "x"), 0);
        guest.onHost("mv d moved; ln -s ../outside d");
        const char* outside = "stat -c '%n %a %y' ../outside/*; cat ../outside/*";
        const std::string before = guest.onHost(outside);

        // By its handle, and by its node alone.
        for (const std::uint64_t handle : {std::uint64_t{0}, opened}) {
            send(FUSE_READ, fuse_read_in{.fh = handle, .size = 6});
            QVERIFY(guest.reply != "secret");
            send(FUSE_WRITE, fuse_write_in{.fh = handle, .size = 1}, "y");
            const std::uint32_t valid = FATTR_SIZE | FATTR_MODE | (handle != 0 ? FATTR_FH : 0);
            send(FUSE_SETATTR, fuse_setattr_in{.valid = valid, .fh = handle, .mode = 0777});
        }
        QCOMPARE(guest.onHost(outside), before);
    }

    void aPathInsteadOfANameIsABreach()
    {
        ForgedGuest guest;
        for (const std::string name : {"..", ".", "", "../outside/file", ".git/config"})
            QVERIFY_THROWS_EXCEPTION(Error, guest.send(FUSE_UNLINK, Nodes::rootId, name + '\0'));
        QVERIFY_THROWS_EXCEPTION(Error, guest.send(FUSE_LOOKUP, Nodes::rootId, "unterminated"));
        QVERIFY_THROWS_EXCEPTION(
            Error, guest.send(FUSE_WRITE, 0, std::string{bytesOf(fuse_write_in{.size = 9})}));
    }

    void hiddenFilesDoNotExist()
    {
        ForgedGuest guest{
            "mkdir d; for n in a b c d e f g h i j k l; do touch d/$n d/$n.PEM; done"};
        QCOMPARE(guest.find("d/a.PEM"), NodeId{0});
        QCOMPARE(join(guest.list("d"), " "), ". .. a b c d e f g h i j k l");
    }

    void tellsTheGuestOfTheHostsChangesButNotOfItsOwn()
    {
        ForgedGuest guest;
        QCOMPARE(guest.perform("mkdir d; write d/x; mv d/x d/y; chmod 600 d/y"), 0);
        guest.gate->relayHostChanges();
        QVERIFY(guest.notifications.empty());

        guest.onHost("echo host > d/z; mv d/z d/y");
        guest.gate->relayHostChanges();
        QVERIFY(std::ranges::count(guest.notifications, FUSE_NOTIFY_INVAL_ENTRY) > 0);
        QVERIFY(std::ranges::count(guest.notifications, FUSE_NOTIFY_INVAL_INODE) > 0);
    }

    void randomRequestsChangeNothingProtected()
    {
        // A random FALLOCATE would otherwise fill the disk.
        std::uint64_t budget = 1 << 20;
        ForgedGuest guest{
            "echo a > CLAUDE.md; mkdir -p d/.vscode; echo b > d/.vscode/x; ln -s ../outside out",
            [&](FileGate::Settings& settings) { settings.writeBudget = &budget; }};
        const char* protectedFiles = "cksum CLAUDE.md d/.vscode/* .git/config ../outside/*; ls -l "
                                     ".git/hooks | grep -v sample | tail -n +2";
        const std::string before = guest.onHost(protectedFiles);
        const std::vector<std::string> names{"CLAUDE.md", "d",     ".vscode", "x",    ".git",
                                             "config",    "hooks", "out",     "plain"};
        std::mt19937 random{7};
        int served = 0;
        for (int round = 0; round < 20'000; ++round) {
            std::string body;
            for (auto words = random() % 4 == 0 ? random() % 24 : random() % 5; words > 0; --words)
                body += bytesOf(static_cast<std::uint32_t>(random() % 2 == 0 ? 0 : random() % 12));
            for (int count = 0; count < 2; ++count)
                body += names[random() % names.size()] + '\0';
            try {
                served +=
                    guest.send(static_cast<std::uint32_t>(random() % 48), random() % 12, body) == 0
                        ? 1
                        : 0;
            } catch (const Error& error) {
                QCOMPARE(error.code(), ErrorCode::Protocol);
            }
        }
        QVERIFY(served > 100);
        guest.onHost("chmod u+rwx . d .git");
        QCOMPARE(guest.onHost(protectedFiles), before);
    }
};

QTEST_GUILESS_MAIN(FileGateTest)
#include "FileGateTest.moc"
