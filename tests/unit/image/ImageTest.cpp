#include "engine/base/Process.h"
#include "engine/image/BuildLog.h"
#include "engine/image/Shelf.h"
#include "tests/unit/image/Scratch.h"

#include <QTest>

#include <future>

using namespace cordon;
namespace fs = std::filesystem;

namespace {

bool anyBuild(const Build&)
{
    return true;
}
bool noBuild(const Build&)
{
    return false;
}

Shelf::Builder writing(const std::string& content)
{
    return [content](const Path& draft) {
        writeFile(draft / "root.erofs", content);
        return Shelf::Facts{{"recipe", "another"}};
    };
}

Shelf shelfOf(const Scratch& scratch)
{
    return {scratch.paths.cache, "image", "cordon image build"};
}

/// What tests/run filled.
Paths testCache()
{
    const Path named = environmentValue("CORDON_TEST_CACHE");
    return {.cache = named.empty() ? userHome() / ".cache/cordon-tests" : named};
}

QString output(const std::vector<std::string>& command)
{
    return QString::fromStdString(runProgram({.arguments = command}).output).trimmed();
}

} // namespace

class ImageTest final : public QObject {
    Q_OBJECT
private slots:
    void lookingCreatesNothing()
    {
        const Scratch scratch;
        QVERIFY(!findImage(scratch.paths));
        QVERIFY(!fs::exists(scratch.paths.cache));
    }

    void damageIsNamedAndCuredByBuilding_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("words");
        QTest::newRow("missing") << "rm */root.erofs" << "root.erofs is missing";
        QTest::newRow("truncated") << "truncate -s 2 */root.erofs" << "root.erofs is truncated";
        QTest::newRow("cut manifest") << "truncate -s 9 current.json" << "current.json is damaged";
        QTest::newRow("odd manifest") << "sed -i s/files/x/ current.json" << "json is damaged";
    }

    void damageIsNamedAndCuredByBuilding()
    {
        QFETCH(QString, command);
        QFETCH(QString, words);
        const Scratch scratch;
        shelfOf(scratch).obtain(anyBuild, writing("first"), silent);
        runChecked("damage", {.arguments = {"sh", "-c", command.toStdString()},
                              .folder = scratch.paths.cache / "image"});

        const QString failure = failureOf([&] { std::ignore = findImage(scratch.paths); });
        QVERIFY2(failure.contains(words) && failure.contains("cordon image build"),
                 qPrintable(failure));
        shelfOf(scratch).obtain(anyBuild, writing("second"), silent);
        QCOMPARE(readFile(findImage(scratch.paths)->root), "second");
    }

    void newerFormatIsRefusedAndKept()
    {
        const Scratch scratch;
        const Path manifest = makePrivateFolder(scratch.paths.cache / "image") / "current.json";
        writeFile(manifest, "{\"version\":2}");
        QVERIFY(failureOf([&] { std::ignore = findImage(scratch.paths); }).contains("upgrade"));
        QVERIFY(failureOf([&] { buildImage(scratch.paths, true, silent); }).contains("upgrade"));
        QCOMPARE(readFile(manifest), "{\"version\":2}");
    }

    void replacedBuildStaysUntilTheHostRestarts()
    {
        const Scratch scratch;
        const Build first = shelfOf(scratch).obtain(noBuild, writing("first"), silent);
        shelfOf(scratch).obtain(noBuild, writing("second"), silent);
        shelfOf(scratch).obtain(noBuild, writing("third"), silent);
        QCOMPARE(readFile(first.folder / "root.erofs"), "first");

        writeFile(first.folder / "replaced-in-boot", "an earlier boot");
        shelfOf(scratch).obtain(noBuild, writing("fourth"), silent);
        QVERIFY(!fs::exists(first.folder));
        QCOMPARE(readFile(findImage(scratch.paths)->root), "fourth");
    }

    void draftOfAKilledBuildIsRemoved()
    {
        const Scratch scratch;
        const Path draft = makePrivateFolder(scratch.paths.cache / "image/draft-0");
        writeFile(draft / "root.erofs", "half");
        QVERIFY(!findImage(scratch.paths));
        shelfOf(scratch).obtain(anyBuild, writing("whole"), silent);
        QVERIFY(!fs::exists(draft));
    }

    void secondBuilderWaitsAndReusesTheFirstResult()
    {
        const Scratch scratch;
        const Path link = scratch.folder / "link";
        std::promise<void> waiting;
        std::future<Build> second;
        const auto builder = [&](const Path& draft) {
            fs::create_directory_symlink(scratch.paths.cache, link);
            second = std::async(std::launch::async, [&] {
                return Shelf{link, "image", ""}.obtain(
                    anyBuild, writing("second"), [&](const std::string&) { waiting.set_value(); });
            });
            waiting.get_future().wait();
            return writing("first")(draft);
        };
        const Build first = shelfOf(scratch).obtain(anyBuild, builder, silent);
        QCOMPARE(second.get().folder, first.folder);
    }

    void failedBuildKeepsTheOldImageAndLeavesNothing()
    {
        const Scratch scratch;
        const auto restore = withoutAptSources(scratch);
        shelfOf(scratch).obtain(anyBuild, writing("old"), silent);
        QVERIFY(findImage(scratch.paths)->outdated);

        const QString failure = failureOf([&] { buildImage(scratch.paths, false, silent); });
        QVERIFY2(failure.contains("no reachable mirror of Debian"), qPrintable(failure));
        QCOMPARE(readFile(findImage(scratch.paths)->root), "old");
        QCOMPARE(foldersIn(scratch.paths.cache / "image"), 1);
    }

    void progressIsAFewSentences()
    {
        BuildLog log;
        QCOMPARE(log.read("step: Packing").value_or(""), "Packing");
        std::vector<std::string> said;
        for (int package = 0; package < 120; ++package) {
            for (const char* line : {"Preparing to unpack x", "Unpacking x (1) ...", ""}) {
                if (const auto sentence = log.read(line))
                    said.push_back(*sentence);
            }
        }
        QCOMPARE(said.size(), 2U);
        QCOMPARE(said.back(), "Unpacked 100 packages so far");
    }

    void unpackingDropsSetIdBitsAndHappensOnce()
    {
        const Scratch scratch;
        const Path tree = makePrivateFolder(scratch.folder / "tree");
        const Path disk = scratch.folder / "disk.erofs";
        writeFile(tree / "tool", "text");
        fs::permissions(tree / "tool", fs::perms{06755});
        fs::create_symlink("/nowhere", tree / "link");
        runChecked("pack",
                   {.arguments = {requireProgram("mkfs.erofs", "erofs-utils"), disk, tree}});

        int steps = 0;
        const Progress counting = [&](const std::string&) { ++steps; };
        const Path folder = unpacked(disk, counting);
        QCOMPARE(fs::status(folder / "tool").permissions(), fs::perms{0755});
        QCOMPARE(fs::read_symlink(folder / "link"), Path{"/nowhere"});
        QCOMPARE(unpacked(disk, counting), folder);
        QCOMPARE(steps, 1);
    }

    void unpackingGarbageLeavesNoFolder()
    {
        const Scratch scratch;
        const Path disk = scratch.folder / "disk.erofs";
        writeFile(disk, std::string(8192, 'x'));
        QVERIFY(failureOf([&] { std::ignore = unpacked(disk, silent); }).contains("cannot unpack"));
        QCOMPARE(foldersIn(scratch.folder), 0);
    }

    void builtImageIsReusedAndBootable()
    {
        const auto image = findImage(testCache());
        QVERIFY2(image && !image->outdated, "tests/run builds the image");
        const Image again = buildImage(testCache(), false, silent);
        QVERIFY(!again.rebuilt);
        QCOMPARE(again.id, image->id);

        QCOMPARE(output({"head", "-c", "4", image->kernel}), "\177ELF");
        const QString modules = output({"cpio", "--quiet", "-t", "-F", image->modules});
        for (const char* name : {"virtio_mmio", "virtio_blk", "overlay", "tun"})
            QVERIFY2(modules.contains('-' + QString{name} + ".ko"), name);
        QVERIFY(modules.indexOf("-libcrc32c.ko") < modules.indexOf("-erofs.ko"));
    }

    void builtRootHolds_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("expected");
        QTest::newRow("account") << "id agent"
                                 << "uid=1000(agent) gid=1000(agent) groups=1000(agent)";
        QTest::newRow("empty mount points") << "find /workspace /opt/agent -mindepth 1" << "";
        QTest::newRow("no trace of the host")
            << "cat /etc/resolv.conf /etc/hostname; find /etc -name machine-id -o -name auth.conf "
               "-o -path '/etc/apt/*mmdebstrap'"
            << "cordon";
        QTest::newRow("fresh bytecode")
            << "python3 -v -c 'import json' 2>&1 | grep -c 'pyc matches .*/json/__init__'" << "1";
        QTest::newRow("login shells keep PATH")
            << "PATH=/kept:$PATH bash -lc 'echo ${PATH%%:*}'" << "/kept";
        QTest::newRow("compiler") << "cd /tmp; echo 'int main(){return 7;}' | g++ -xc++ -; "
                                     "./a.out; echo $?"
                                  << "7";
        QTest::newRow("tools") << "for t in git curl node npm pip cmake make rg ssh sudo; do "
                                  "command -v $t >/dev/null || echo $t; done"
                               << "";
    }

    void builtRootHolds()
    {
        QFETCH(QString, command);
        QFETCH(QString, expected);
        const auto image = findImage(testCache());
        QVERIFY2(image, "tests/run builds the image");
        QCOMPARE(output({"bwrap", "--unshare-all", "--ro-bind", unpacked(image->root, silent), "/",
                         "--dev", "/dev", "--tmpfs", "/tmp", "--clearenv", "--setenv", "PATH",
                         "/usr/bin", "sh", "-c", command.toStdString()}),
                 expected);
    }
};

QTEST_GUILESS_MAIN(ImageTest)
#include "ImageTest.moc"
