// The pool, hosts, images, snapshots and disk use, from the window.

#include "tests/e2e/OciImage.h"
#include "tests/e2e/RemoteLibvirt.h"
#include "tests/gui/Input.h"
#include "tests/gui/RealWindow.h"

using namespace cordon;
using namespace cordon::test;
using ui::SettingsTab;

class MachinesPageTest final : public QObject {
    Q_OBJECT
private slots:
    void thePoolAndTheCapacityAreSetAndStartsAreTimed()
    {
        TestEngine engine;
        setUpMachines(engine, "# Mine.\n[pool]\nsize = 0");
        RealWindow window{engine};
        QWidget* main = &window.main;
        window.open(SettingsTab::Machines);
        QTRY_VERIFY(visibleText(main).contains("the pool is off"));
        click(main, "changeMachines");
        type(main, "size", "99");
        QVERIFY(submit(main).contains("must be from 0 to 16"));
        type(main, "size", "1");
        type(main, "sandboxes", "7");
        QCOMPARE(submit(main), "");
        QVERIFY(
            readFile(engine.home() + "/config/engine.toml").contains("# Mine.\n[pool]\nsize = 1"));
        awaitLine(main, "hosts", "0 of 7");

        click(main, "measureStarts");
        QVERIFY(waitUntil([main] { return linesOf(main, "startTimes").size() == 4; }));
        QCOMPARE(linesOf(main, "startTimes").filter(" ms").size(), containersRunHere() ? 4 : 3);
    }

    void aHostIsAddedOfferedAndRemoved()
    {
        TestEngine engine;
        const RemoteLibvirt remote{engine};
        RealWindow window{engine};
        QWidget* main = &window.main;
        window.open(SettingsTab::Machines);
        click(main, "addHost");
        type(main, "hostUri", "server");
        QVERIFY(submit(main).contains("address looks like"));
        type(main, "hostUri", remote.uri());
        type(main, "hostName", "far");
        type(main, "hostFolder", remote.store());
        QCOMPARE(submit(main), "");
        awaitLine(main, "hosts", "far");

        window.open(Page::Overview);
        click(main, "overviewCreate");
        QDialog* form = awaitDialog(main);
        choose(form, "host", "far");
        form->reject();

        window.open(SettingsTab::Machines);
        select(main, "hosts", "far");
        click(main, "removeHost");
        QCOMPARE(submit(main), "");
        QCOMPARE(engine.list({"host", "ls"}).size(), 1);
    }

    void anImageIsImportedChosenAndRemoved()
    {
        TestEngine engine;
        useOwnCache(engine);
        VERIFY_STATUS(makeOciImage(engine, "bash sleep"), 0);
        RealWindow window{engine};
        QWidget* main = &window.main;
        window.open(SettingsTab::Images);
        click(main, "importImage");
        type(main, "imageSource", engine.path("oci"));
        type(main, "imageName", "tools");
        QCOMPARE(submit(main), "");
        awaitLine(main, "images", "tools");

        window.open(Page::Overview);
        click(main, "overviewCreate");
        const QDialog* form = awaitDialog(main);
        type(form, "folder", engine.workspace());
        choose(form, "agent", "A command");
        type(form, "command", "sleep 600");
        choose(form, "tier", quickTier());
        choose(form, "image", "tools");
        QCOMPARE(submit(main), "");
        QCOMPARE(engine.list({"ls"}).value(0).value("image"), "tools");

        window.open(SettingsTab::Images);
        select(main, "images", "tools");
        click(main, "removeImage");
        QCOMPARE(submit(main), "");
        QTRY_VERIFY(linesOf(main, "images").filter("tools").isEmpty());
    }

    void aSandboxIsKeptCopiedRestoredAndPruned()
    {
        TestEngine engine;
        useOwnCache(engine);
        VERIFY_STATUS(engine.startSandbox("shop", {"--tier", quickTier()}), 0);
        RealWindow window{engine};
        QWidget* main = &window.main;
        window.open(Page::Sandboxes);
        select(main, "sandboxes", "shop");
        trigger(main, "keep");
        QTRY_VERIFY(described(engine, "shop").value("keep").toBool());

        window.open(ui::SandboxTab::Snapshots);
        engine.shell("shop", "echo one > /tmp/note");
        click(main, "saveSnapshot");
        type(main, "snapshotName", "good");
        QCOMPARE(submit(main), "");
        engine.shell("shop", "echo two > /tmp/note");
        click(main, "fork");
        type(main, "forkName", "twin");
        QCOMPARE(submit(main), "");
        QCOMPARE(engine.shell("twin", "cat /tmp/note").out, "two\n");

        select(main, "snapshots", "good");
        click(main, "restoreSnapshot");
        QCOMPARE(submit(main), "");
        QVERIFY(waitUntil([main] { return visibleText(main).contains("Restored the snapshot"); }));
        QCOMPARE(engine.shell("shop", "cat /tmp/note").out, "one\n");
        select(main, "snapshots", "good");
        click(main, "removeSnapshot");
        QCOMPARE(submit(main), "");
        QTRY_VERIFY(engine.list({"snapshot", "ls", "shop"}).isEmpty());

        VERIFY_STATUS(engine.run({"stop", "twin"}), 0);
        window.open(SettingsTab::Disk);
        click(main, "pruneStopped");
        QVERIFY(visibleText(awaitDialog(main)).contains("twin"));
        QCOMPARE(submit(main), "");
        QVERIFY(waitUntil([main] { return visibleText(main).contains("Freed"); }));
        QCOMPARE(engine.list({"ls"}).size(), 1);
    }
};

CORDON_GUI_TEST_MAIN(MachinesPageTest)
#include "MachinesPageTest.moc"
