// Undo where room or time runs out, and over several shared folders.

#include "engine/base/Error.h"
#include "engine/undo/Changes.h"
#include "tests/unit/undo/Bench.h"

#include <QTest>

#include <sched.h>
#include <sys/mount.h>

#include <thread>

using namespace cordon;
using namespace cordon::test;

namespace {

/// A filesystem of 1 MiB that only this process sees.
class SmallDisk {
public:
    explicit SmallDisk(const Path& folder) : m_folder{makePrivateFolder(folder)}
    {
        checked(mount("small", folder.c_str(), "tmpfs", 0, "size=1m"), "mount a small disk");
    }
    SmallDisk(const SmallDisk&) = delete;
    SmallDisk& operator=(const SmallDisk&) = delete;
    ~SmallDisk() { umount2(m_folder.c_str(), MNT_DETACH); }

    void fill() const
    {
        writeFile(m_folder / "ballast", std::string(fs::space(m_folder).free, 'x'));
    }
    void makeRoom() const { fs::remove(m_folder / "ballast"); }

private:
    Path m_folder;
};

bool mayMount = false;

QString namesOf(const Paths& paths)
{
    QStringList names;
    for (const UndoRecord& record : listUndoRecords(paths))
        names << record.subject.name.c_str();
    names.sort();
    return names.join(' ');
}

} // namespace

class UndoLimitsTest : public QObject {
    Q_OBJECT

public:
    /// Before there is a second thread.
    static void initMain()
    {
        const std::string user = "0 " + std::to_string(geteuid()) + " 1";
        const std::string group = "0 " + std::to_string(getegid()) + " 1";
        if (unshare(CLONE_NEWUSER | CLONE_NEWNS) < 0)
            return;
        writeFile("/proc/self/setgroups", "deny");
        writeFile("/proc/self/uid_map", user);
        writeFile("/proc/self/gid_map", group);
        mayMount = true;
    }

private slots:
    void changesNothingOnAFullDisk_data()
    {
        QTest::addColumn<QString>("full");
        QTest::newRow("the workspace's") << "work";
        QTest::newRow("Cordon's") << "cordon";
    }

    void changesNothingOnAFullDisk()
    {
        if (!mayMount)
            QSKIP("this needs a user namespace");
        QFETCH(QString, full);
        Bench bench;
        const SmallDisk disk{bench.top / full.toStdString()};
        bench.put("big", std::string(200'000, 'b'));
        bench.put("edited", "old");
        const QString before = bench.snapshot();
        bench.start();
        bench.remove("big");
        bench.write("edited", "new");
        bench.write("made", "new");
        bench.stop();
        const QString after = bench.snapshot();

        disk.fill();
        QVERIFY_THROWS_EXCEPTION(Error, bench.undo());
        disk.makeRoom();
        QCOMPARE(bench.snapshot(), after);
        QVERIFY(!hasInterruptedUndo(bench.record()));
        QVERIFY(bench.undo().problems.empty());
        QCOMPARE(bench.snapshot(), before);
    }

    void aDiskThatFillsMidwayLosesNothing()
    {
        if (!mayMount)
            QSKIP("this needs a user namespace");
        Bench bench;
        const SmallDisk disk{bench.root};
        bench.put("edited", std::string(200'000, 'b'));
        const QString before = bench.snapshot();
        bench.start();
        bench.write("edited", "new");
        const QString after = bench.snapshot();
        static_cast<void>(prepareUndo(bench.record(), {}));
        disk.fill();
        QCOMPARE(finishUndo(bench.record()).problems.at(0).kind, UndoProblem::Kind::Failed);
        disk.makeRoom();
        QCOMPARE(bench.snapshot(), after);
        QVERIFY(bench.undo().problems.empty());
        QCOMPARE(bench.snapshot(), before);
    }

    void aRunOnAFullDiskSaysWhatItCannotKeep()
    {
        if (!mayMount)
            QSKIP("this needs a user namespace");
        Bench bench;
        const SmallDisk disk{bench.top / "cordon"};
        bench.put("early", "old");
        bench.put("late", std::string(200'000, 'b'));
        bench.start();
        bench.write("early", "new");
        disk.fill();
        bench.write("late", "new");
        disk.makeRoom();
        QCOMPARE(bench.losses, std::vector<std::string>{"late"});
        QCOMPARE(bench.undo().problems.at(0).kind, UndoProblem::Kind::NotKept);
        QCOMPARE(bench.read("early") + bench.read("late"), "oldnew");
    }

    void coversAWritableMount()
    {
        Bench bench;
        const Path mounted = bench.top / "data";
        for (const char* path : {"file", "../data/file"})
            bench.put(path, "old");
        bench.start();
        bench.write("file", "new");
        UndoJournal journal{
            mounted, undoFolder(bench.paths, bench.subject.id, 2, mounted), 100, {}};
        const std::uint64_t step = journal.begin({HostChange::Kind::Write, "file"});
        writeFile(mounted / "file", "new");
        journal.end(step, true);
        const auto both = [&] { return bench.read("file") + bench.read("../data/file"); };

        QCOMPARE(Changes{bench.record()}.all().at(1).share, 2U);
        QVERIFY(bench.undo({{mounted / "file"}}).problems.empty());
        QCOMPARE(both(), "newold");
        QVERIFY(bench.undo({.redo = true}).problems.empty());
        QCOMPARE(both(), "newnew");
        QVERIFY(bench.undo().problems.empty());
        QCOMPARE(both(), "oldold");
    }

    void staysInsideWhileAFolderAndALinkKeepChangingPlaces()
    {
        Bench bench;
        constexpr int count = 500;
        for (int number = 0; number < count; ++number) {
            bench.put("src/edited" + std::to_string(number), "old");
            for (const char* name : {"../outside/edited", "../outside/made"})
                bench.put(name + std::to_string(number), "new");
        }
        bench.start();
        for (int number = 0; number < count; ++number) {
            for (const char* name : {"src/edited", "src/made"})
                bench.write(name + std::to_string(number), "new");
        }
        QCOMPARE(prepareUndo(bench.record(), {}).undo.swaps.size(), 2U * count);
        fs::create_symlink("../outside", bench.root / "link");
        const auto exchange = [&] {
            renameat2(AT_FDCWD, (bench.root / "src").c_str(), AT_FDCWD,
                      (bench.root / "link").c_str(), RENAME_EXCHANGE);
        };
        {
            const std::jthread swapper{[&](const std::stop_token& stop) {
                while (!stop.stop_requested())
                    exchange();
            }};
            static_cast<void>(finishUndo(bench.record()));
        }
        std::string outside;
        for (const auto& entry : fs::directory_iterator{bench.top / "outside"})
            outside += readFile(entry);
        QCOMPARE(outside.size(), 2U * count * 3);
        QVERIFY(outside.find("old") == std::string::npos);
    }

    void prunesByAgeThenTheOldestBySize()
    {
        const Bench bench;
        const auto begin = [&](const char* id, Duration maxAge, std::uint64_t maxBytes) {
            beginUndoRecord(bench.paths, {id, id}, bench.root);
            pruneUndoRecords(bench.paths, id, maxAge, maxBytes);
        };
        constexpr std::chrono::hours day{24};
        int age = 5;
        for (const char* id : {"a", "b", "c", "d", "e"}) {
            begin(id, 9 * day, maxUndoStoreBytes);
            const UndoRecord record = findUndoRecord(bench.paths, id);
            writeFile(record.folder / undoContentName, std::string(1 << 20, 'x'));
            std::string stored = readFile(record.folder / "record.json");
            const std::string time = formatTime(record.startedAt);
            writeFile(record.folder / "record.json",
                      stored.replace(stored.rfind(time), time.size(),
                                     formatTime(record.startedAt - age-- * day)));
        }
        storeIntent(findUndoRecord(bench.paths, "a"), {});

        begin("new", 84 * std::chrono::hours{1}, maxUndoStoreBytes);
        QCOMPARE(namesOf(bench.paths), "a c d e new");
        begin("new", 9 * day, 5 << 19);
        QCOMPARE(namesOf(bench.paths), "a d e new");
    }
};

QTEST_GUILESS_MAIN(UndoLimitsTest)
#include "UndoLimitsTest.moc"
