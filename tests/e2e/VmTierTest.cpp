// The full machine.

#include "tests/e2e/Machines.h"
#include "tests/e2e/OciImage.h"

using namespace cordon::test;

class VmTierTest : public QObject {
    Q_OBJECT
private slots:
    void itHasAnInitAndPodmanWhoseContainersPassTheGates()
    {
        TestEngine engine;
        VERIFY_STATUS(makeOciImage(engine, "sh curl"), 0);
        const WebServer registry{{"registry.test"}, registryOf(engine)};
        const WebServer open{{"open.test"}};
        const WebServer closed{{"closed.test"}};
        const QString policy = engine.policy(
            "[network]\nallow = ['registry.test', 'open.test']\ndeny = ['closed.test']\n"
            + WebServer::trustAndRoutes({&registry, &open, &closed}));
        VERIFY_STATUS(engine.startSandbox("full", {"--tier", "vm", "--keep", "--policy", policy}),
                      0);
        QCOMPARE(engine.shell("full", "cat /proc/1/comm; systemctl is-system-running --wait").out,
                 "systemd\nrunning\n");

        const Outcome ran = engine.shell(
            "full",
            "podman run -q --rm -v $PWD:/shop registry.test/tools:1 sh -c '"
            "curl -sSf https://open.test; curl -sf https://closed.test || echo refused; "
            "echo $FLAVOUR > /shop/made; echo x > /shop/.git/hooks/pre-push || echo locked'");
        QVERIFY2(ran.out == "ok\nrefused\nlocked\n", ran.all());
        QCOMPARE(readFile(engine.workspace("made")), "plain\n");
        QCOMPARE(closed.connections(), 0);
        QVERIFY(hasViolation(engine, "full", "egress", "closed.test:443"));
        QVERIFY(hasViolation(engine, "full", "config_tamper", "pre-push"));

        writeFile(
            engine.workspace("marker.service"),
            "[Service]\nType=oneshot\nRemainAfterExit=yes\n"
            "ExecStart=sh -c 'echo start >> /var/marks'\n"
            "ExecStop=sh -c 'echo stop >> /var/marks'\n[Install]\nWantedBy=multi-user.target\n");
        VERIFY_STATUS(engine.shell("full", "sudo cp marker.service /etc/systemd/system && "
                                           "sudo systemctl enable --now marker"),
                      0);
        VERIFY_STATUS(engine.run({"stop", "full"}), 0);
        QCOMPARE(engine.events("full", "sandbox.fail").size(), 0);
        VERIFY_STATUS(engine.run({"start", "full"}), 0);
        QCOMPARE(engine.shell("full", "cat /var/marks").out, "start\nstop\nstart\n");
        VERIFY_STATUS(engine.shell("full", "podman image exists registry.test/tools:1"), 0);
    }

    void anImageWithoutAnInitIsRefused()
    {
        const TestEngine engine;
        const Outcome refused =
            engine.run({"run", "--tier", "vm", "--image", "default", "--", "true"});
        VERIFY_STATUS(refused, 125);
        VERIFY_SAYS(refused, "this image has no init");
    }
};

QTEST_GUILESS_MAIN(VmTierTest)
#include "VmTierTest.moc"
