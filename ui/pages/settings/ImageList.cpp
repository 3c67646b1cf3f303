#include "ui/pages/settings/ImageList.h"

#include "ui/widgets/FormDialog.h"
#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Table.h"
#include "ui/widgets/TaskView.h"

#include <QDir>
#include <QLineEdit>

namespace cordon::ui {
namespace {

Cell ageOf(const QJsonObject& image)
{
    if (image["problem"].isString())
        return {ImageList::tr("Damaged"), Token::Danger, Type::Body, "warning"};
    if (!image["id"].isString())
        return Cell::muted(ImageList::tr("On first use"));
    if (image["outdated"].toBool())
        return {ImageList::tr("By another version"), Token::Warning, Type::Body, "clock"};
    if (image["old"].toBool())
        return {ImageList::tr("Over a week ago"), Token::Warning, Type::Body, "clock"};
    return {Wording::moment(timeOf(image["built_at"]))};
}

Cell purposeOf(const QJsonObject& image)
{
    const QHash<QString, QString> builtIn{
        {"default", ImageList::tr("Debian with git, Python, Node and compilers")},
        {"vm", ImageList::tr("Adds systemd and Podman, for full machines")},
        {"browser", ImageList::tr("Adds Chromium and Playwright")}};
    if (image["kind"] == "recipe")
        return Cell::muted(ImageList::tr("The recipe of %1").arg(textOf(image["source"])));
    return Cell::muted(builtIn.value(image["name"].toString(), textOf(image["source"])));
}

} // namespace

ImageList::ImageList(EngineLink& link)
    : m_link{link}, m_table{new Table{"images",
                                      tr("Images"),
                                      {{tr("Image")},
                                       {tr("What it is"), Table::Column::Wide},
                                       {tr("Built")},
                                       {tr("Size"), Table::Column::OptionalNumber}}}},
      m_task{new TaskView{"imageOutcome", link}},
      m_call{new LiveCall{this, link, "image.list", [this](const Reply& reply) { take(reply); }}}
{
    QPushButton* build = pressing(button("buildImage", tr("Build")), this, [this] { renew(); });
    QPushButton* add =
        pressing(button("importImage", tr("Import…")), this, [this] { askWhatToImport(); });
    QPushButton* remove =
        pressing(button("removeImage", tr("Remove…")), this, [this] { confirmRemoval(); });
    const auto follow = [=, this] {
        const QJsonObject image = m_table->selected();
        const bool idle = !m_task->isRunning();
        build->setText(image["id"].isString() ? tr("Update") : tr("Build"));
        build->setEnabled(idle && (image["kind"] == "built-in" || image["kind"] == "imported"));
        remove->setEnabled(idle && (image["id"].isString() || image["problem"].isString()));
        add->setEnabled(idle);
    };
    connect(m_table, &Table::changed, this, follow);
    connect(m_task, &TaskView::runningChanged, this, follow);
    follow();
    m_table->growTo(10);
    fill(this,
         column(8, {sectionTitle(tr("Images"), {build, add, remove}), m_task,
                    m_table->onCard("package", tr("No image is known."))}),
         0);
}

void ImageList::take(const Reply& reply)
{
    if (!reply.ok())
        m_task->fail(reply.error);
    QList<TableRow> rows;
    for (const QJsonObject& image : objectsOf(reply.result["images"])) {
        const QString size =
            image.contains("bytes") ? Wording::size(image["bytes"].toInteger()) : "";
        rows.append({image["name"].toString(),
                     {Cell::code(textOf(image["name"])), purposeOf(image), ageOf(image), {size}},
                     image});
    }
    m_table->setRows(rows);
}

void ImageList::renew()
{
    const QJsonObject image = m_table->selected();
    if (image["kind"] == "imported") {
        fetch({{"source", image["source"]}, {"name", image["name"]}});
        return;
    }
    m_task->run(tr("Building the image"), "image.build",
                {{"name", image["name"]}, {"force", true}, {"while_connected", true}},
                [this](const Reply&) { m_call->restart(); });
}

void ImageList::askWhatToImport()
{
    auto* dialog = new FormDialog{window(), tr("Import an image"), tr("Import")};
    QLineEdit* source = dialog->addLine(
        "imageSource", tr("Image"), "example.org/tools:1",
        tr("An image in a registry, or the full path of an OCI archive, a devcontainer.json or a "
           "project that has one."));
    QLineEdit* name = dialog->addLine("imageName", tr("Name"), tr("optional"));
    dialog->ask([=, this] {
        if (source->text().trimmed().isEmpty()) {
            dialog->refuse(tr("Say which image."), source);
            return;
        }
        const bool isHome = source->text().trimmed().startsWith('~');
        QJsonObject params{{"source", isHome ? typedPath(source) : source->text()},
                           {"folder", QDir::homePath()}};
        if (!name->text().trimmed().isEmpty())
            params["name"] = name->text().trimmed();
        dialog->accept();
        fetch(params);
    });
}

void ImageList::fetch(const QJsonObject& params)
{
    QJsonObject request = params;
    request["while_connected"] = true;
    m_task->run(tr("Importing the image"), "image.import", request, [this](const Reply& reply) {
        m_task->succeed(tr("%1 is ready for new sandboxes.").arg(textOf(reply.result["name"])));
        m_call->restart();
    });
}

void ImageList::confirmRemoval()
{
    const QJsonValue name = m_table->selected()["name"];
    FormDialog* dialog = confirmation(
        window(), tr("Remove the image %1?").arg(textOf(name)),
        tr("Sandboxes that use it keep its files. A built-in image, or a project’s, is built again "
           "when it is next needed."),
        tr("Remove"));
    dialog->ask([this, dialog, name] {
        m_link.call("image.remove", {{"name", name}}, this,
                    dialog->finisher([this](const Reply&) { m_call->restart(); }));
    });
}

} // namespace cordon::ui
