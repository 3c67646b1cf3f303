#include "ui/desktop/Tray.h"

#include "ui/models/EngineState.h"

#include <QPainter>

#include <utility>

namespace cordon::ui {
namespace {

QIcon iconWithCount(const QIcon& logo, int count)
{
    constexpr int side = 64;
    QPixmap picture{side, side};
    picture.fill(Qt::transparent);
    QPainter painter{&picture};
    painter.setRenderHint(QPainter::Antialiasing);
    logo.paint(&painter, picture.rect());
    if (count > 0) {
        const QRect disc{20, 20, side - 20, side - 20};
        painter.setPen(Qt::NoPen);
        painter.setBrush(color(Token::Danger, Scheme::Light));
        painter.drawEllipse(disc);
        QFont digits = fontFor(Type::Strong);
        digits.setPixelSize(count > 9 ? 26 : 34);
        painter.setFont(digits);
        painter.setPen(color(Token::OnAccent, Scheme::Light));
        painter.drawText(disc, Qt::AlignCenter, count > 9 ? "9+" : QString::number(count));
    }
    painter.end();
    return QIcon{picture};
}

} // namespace

Tray::Tray(EngineState& engine, QObject* parent)
    : QSystemTrayIcon{parent}, m_engine{engine}, m_open{m_menu.addAction(QString{})},
      m_review{m_menu.addAction(QString{})}, m_quit{m_menu.addAction(QString{})}
{
    m_menu.insertSeparator(m_quit);
    connect(m_open, &QAction::triggered, this, &Tray::openWanted);
    connect(m_quit, &QAction::triggered, this, &Tray::quitWanted);
    connect(m_review, &QAction::triggered, this,
            [this] { emit reviewWanted(m_engine.approvals().records().value(0).id); });
    connect(this, &Tray::activated, this, [this](ActivationReason reason) {
        if (reason == Trigger)
            emit openWanted();
    });
    connect(&engine, &EngineState::approvalsChanged, this, &Tray::refresh);
    setContextMenu(&m_menu);
    refresh();
    show();
}

void Tray::refresh()
{
    const int waiting = m_engine.approvals().rowCount();
    QString state =
        waiting > 0 ? tr("%Ln request(s) waiting", nullptr, waiting) : tr("Nothing is waiting");
    if (!m_engine.link().isUp())
        state = tr("The engine is not running");
    m_open->setText(tr("Open Cordon"));
    m_review->setText(state);
    m_review->setEnabled(waiting > 0);
    m_quit->setText(tr("Quit"));
    setToolTip(dotted({"Cordon", state}));
    if (const int shown = std::min(waiting, 10); std::exchange(m_drawn, shown) != shown)
        setIcon(iconWithCount(m_logo, shown));
}

} // namespace cordon::ui
