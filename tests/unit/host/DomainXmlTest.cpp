#include "engine/runtime/DomainXml.h"

#include <QTemporaryDir>
#include <QTest>

#include <pugixml.hpp>

using namespace cordon;

namespace {

std::string xmlFor(Board board, Carrier carrier, std::optional<std::uint64_t> kilohertz = {})
{
    const GuestSpec spec{.name = "cordon-1",
                         .folder = "/state/a <b",
                         .image = {.root = "/cache/root.erofs", .layer = "/cache/layer.img"},
                         .agentDisk = "/cache/agent.erofs",
                         .memoryBytes = 1 << 30,
                         .cpus = 3};
    return domainXml(spec, {board, carrier, kilohertz, "/cache/vmlinux", "/state/initrd",
                            disksOf(spec), "/run/link.sock", "/run/console.sock"});
}

QStringList devicesIn(const pugi::xml_document& document)
{
    QStringList names;
    for (const pugi::xml_node device : document.child("domain").child("devices"))
        names << device.name();
    return names;
}

} // namespace

class DomainXmlTest : public QObject {
    Q_OBJECT
private slots:
    void everyMachineFitsTheSchemaAndHasNoNetworkCardAndNoSharedFolder()
    {
        const QTemporaryDir folder;
        const Path file = folder.filePath("domain.xml").toStdString();
        for (const std::string& xml :
             {xmlFor(Board::MicroVm, Carrier::Socket), xmlFor(Board::MicroVm, Carrier::Socket, 1),
              xmlFor(Board::MicroVm, Carrier::Channel), xmlFor(Board::MicroVm, Carrier::Console),
              xmlFor(Board::Q35, Carrier::Socket), xmlFor(Board::Q35, Carrier::Channel, 1),
              xmlFor(Board::CloudHypervisor, Carrier::Console)}) {
            writeFile(file, xml);
            const Finished checked =
                runProgram({.arguments = {"xmllint", "--noout", "--relaxng",
                                          "/usr/share/libvirt/schemas/domain.rng", file}});
            QVERIFY2(checked.status == 0, (checked.output + xml).c_str());
            const QString text = QString::fromStdString(xml);
            QVERIFY(!text.contains("<interface") && !text.contains("<filesystem")
                    && !text.contains("<vsock"));
            QVERIFY(text.contains("a &lt;b") && text.contains(">1024</memory>")
                    && text.contains(">3</vcpu>"));
            QCOMPARE(text.count("<readonly"), 3);
        }
    }

    void onlyAnEmulatedMachineIsToldItsClockOrLeftWithoutMitigations()
    {
        const QString kvm = QString::fromStdString(xmlFor(Board::MicroVm, Carrier::Socket));
        QVERIFY(kvm.contains("type=\"kvm\"") && kvm.contains("host-passthrough"));
        QVERIFY(!kvm.contains("tsc_early") && !kvm.contains("mitigations"));
        const QString emulated =
            QString::fromStdString(xmlFor(Board::MicroVm, Carrier::Socket, 2'600'000));
        QVERIFY(emulated.contains("type=\"qemu\"") && emulated.contains("tsc_early_khz=2600000"));
    }

    /// What libvirt's ch_domain.c accepts, and ch_monitor.c passes on.
    void cloudHypervisorGetsOnlyWhatItsDriverTakes()
    {
        pugi::xml_document document;
        QVERIFY(document.load_string(xmlFor(Board::CloudHypervisor, Carrier::Console).c_str()));
        QCOMPARE(devicesIn(document), (QStringList{"disk", "disk", "disk", "disk", "console"}));
        const auto count = [&document](const char* path) {
            return document.select_nodes(path).size();
        };
        QCOMPARE(count("/domain[@type='kvm']/os[type='hvm' and kernel and initrd and cmdline]"),
                 1U);
        QCOMPARE(count("//disk[@type='file' and source/@file and target/@bus='virtio']"), 4U);
        QCOMPARE(count("//console[@type='pty']/target[@type='virtio']"), 1U);
        QCOMPARE(count("//address | //type/@machine | //cpu"), 0U);
        const QString arguments = document.select_node("//cmdline").node().text().get();
        QVERIFY(arguments.contains("cordon_disks=system,disk,agent,layer cordon_line=console"));
    }
};

QTEST_GUILESS_MAIN(DomainXmlTest)
#include "DomainXmlTest.moc"
