#include "ui/pages/welcome/ImagePanel.h"

#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Parts.h"
#include "ui/widgets/TaskView.h"

namespace cordon::ui {

ImagePanel::ImagePanel(EngineLink& link)
    : m_state{new Text{{}, Type::Body, Token::Muted}},
      m_build{button("buildImage", tr("Build it"))}, m_task{new TaskView{"imageOutcome", link}},
      m_call{new LiveCall{this, link, "image.get", [this](const Reply& reply) { take(reply); }}}
{
    m_state->setObjectName("imageState");
    fill(this, column(8, {row(16, {Grow{m_state}, m_build}), m_task}), 0);
    connect(m_task, &TaskView::runningChanged, m_build, &QWidget::setDisabled);
    connect(m_build, &QPushButton::clicked, this, [this] {
        m_task->run(tr("Building the image"), "image.build",
                    {{"force", m_ready}, {"while_connected", true}},
                    [this](const Reply&) { m_call->restart(); });
    });
}

void ImagePanel::take(const Reply& reply)
{
    const QJsonObject image = reply.result["image"].toObject();
    m_ready = !image.isEmpty() && !image["outdated"].toBool();
    if (!reply.ok())
        m_state->setText(reply.error);
    else if (image.isEmpty())
        m_state->setText(tr("Sandboxes start from a small Debian system. Building it downloads its "
                            "packages, and takes a few minutes."));
    else if (!m_ready)
        m_state->setText(tr(
            "The image is from another version of Cordon. The next sandbox would build it again."));
    else
        m_state->setText(dotted({tr("Built %1").arg(Wording::moment(timeOf(image["built_at"]))),
                                 "Linux " + textOf(image["kernel"]),
                                 Wording::size(image["bytes"].toInteger())}));
    m_build->setText(image.isEmpty() ? tr("Build it") : tr("Build it again"));
    emit known(m_ready);
}

} // namespace cordon::ui
