#include "ui/terminal/TerminalScreen.h"

#include "engine/base/Error.h"
#include "engine/base/Invisible.h"

#include <QProcess>
#include <QTimer>

#include <cstring>
#include <utility>

namespace cordon::ui {
namespace {

using screen::Report;
using screen::Request;

/// The helper's reports grow with what it is given, so this also bounds the window's work in a
/// turn.
constexpr qint64 maxUnparsedBytes = 64 << 10;
constexpr std::chrono::seconds parsingTime{20};

TerminalScreen::Line cellsIn(std::string_view bytes)
{
    TerminalScreen::Line line(
        std::min<std::size_t>(bytes.size() / sizeof(screen::Cell), screen::maxColumns));
    if (!line.empty())
        std::memcpy(line.data(), bytes.data(), line.size() * sizeof(screen::Cell));
    return line;
}

bool isDrawable(char32_t point)
{
    return point > ' ' && point <= QChar::LastValidCodePoint && !QChar::isSurrogate(point)
           && !isInvisible(point);
}

} // namespace

QString lettersOf(const screen::Cell& cell)
{
    QString letters{' '};
    if (isDrawable(cell.letter))
        letters = QStringView{QChar::fromUcs4(cell.letter)}.toString();
    if (isDrawable(cell.mark))
        letters += QChar::fromUcs4(cell.mark);
    return letters;
}

TerminalScreen::TerminalScreen(const QString& program, QObject* parent)
    : QObject{parent}, m_helper{new QProcess{this}}, m_patience{new QTimer{this}}, m_rows(24)
{
    m_patience->setSingleShot(true);
    m_patience->setInterval(parsingTime);
    connect(m_patience, &QTimer::timeout, this, &TerminalScreen::fail);
    connect(m_helper, &QProcess::readyReadStandardOutput, this, &TerminalScreen::read);
    connect(m_helper, &QProcess::errorOccurred, this, &TerminalScreen::fail, Qt::QueuedConnection);
    connect(m_helper, &QProcess::finished, this, &TerminalScreen::fail);
    // The window's variables may hold keys. One that is empty would be inherited whole.
    QProcessEnvironment bare;
    bare.insert("LANG", "C");
    m_helper->setProcessEnvironment(bare);
    m_helper->start(program, QStringList{});
}

TerminalScreen::~TerminalScreen()
{
    m_helper->disconnect(this);
    m_helper->kill();
    m_helper->waitForFinished();
}

void TerminalScreen::write(const QByteArray& output)
{
    send(Request::Output, output.toStdString());
    m_unparsed += output.size();
    if (m_unparsed > 0 && !m_patience->isActive())
        m_patience->start();
    emit congested(m_unparsed > maxUnparsedBytes);
}

void TerminalScreen::paste(const QString& text)
{
    send(Request::Paste, text.toStdString());
}

void TerminalScreen::request(Request type, std::initializer_list<int> numbers)
{
    std::string payload;
    for (const int number : numbers)
        payload += encodeNumber(static_cast<std::uint32_t>(number));
    send(type, payload);
}

void TerminalScreen::resize(QSize size)
{
    m_size = size.expandedTo({2, 2}).boundedTo({screen::maxColumns, screen::maxRows});
    m_rows.resize(static_cast<std::size_t>(m_size.height()));
    request(Request::Resize, {m_size.height(), m_size.width()});
}

const TerminalScreen::Line& TerminalScreen::line(qint64 number) const
{
    static const Line none;
    if (number < oldest() || number >= top() + std::ssize(m_rows))
        return none;
    return number < top() ? m_history[static_cast<std::size_t>(number - oldest())]
                          : m_rows[static_cast<std::size_t>(number - top())];
}

QString TerminalScreen::text(qint64 number, int first, int end) const
{
    const Line& cells = line(number);
    QString text;
    for (auto at = static_cast<std::size_t>(first); at < cells.size() && std::cmp_less(at, end);
         ++at) {
        text += lettersOf(cells[at]);
        at += (cells[at].looks & screen::Wide) != 0 ? 1 : 0;
    }
    while (text.endsWith(' '))
        text.chop(1);
    return text;
}

void TerminalScreen::send(Request type, const std::string& payload)
{
    const std::string packet = encodePacket(type, payload);
    if (!m_broken)
        m_helper->write(packet.data(), std::ssize(packet));
}

void TerminalScreen::read()
try {
    m_reports.feed(m_helper->readAllStandardOutput().toStdString());
    while (const auto report = m_reports.nextPacket())
        take(*report);
} catch (const Error&) {
    fail();
}

void TerminalScreen::take(const Packet& report)
{
    std::string_view payload = report.payload;
    const auto next = [&payload](int limit) {
        return static_cast<int>(std::min(takeNumber(payload), static_cast<std::uint32_t>(limit)));
    };
    switch (static_cast<Report>(report.type)) {
    case Report::Input:
        return emit input(QByteArrayView{payload}.toByteArray());
    case Report::Scrolled:
        m_history.push_back(cellsIn(payload));
        for (; m_history.size() > screen::maxHistoryLines; ++m_forgotten)
            m_history.pop_front();
        return;
    case Report::Line:
        if (const std::uint32_t row = takeNumber(payload); row < m_rows.size())
            m_rows[row] = cellsIn(payload);
        return;
    case Report::Frame:
        m_cursor.ry() = next(screen::maxRows);
        m_cursor.rx() = next(screen::maxColumns);
        m_modes = takeNumber(payload);
        m_unparsed = std::max<qint64>(0, m_unparsed - takeNumber(payload));
        if (m_unparsed > 0)
            m_patience->start();
        else
            m_patience->stop();
        emit changed();
        return emit congested(m_unparsed > maxUnparsedBytes);
    }
    throw Error{ErrorCode::Protocol, "an unknown report"};
}

void TerminalScreen::fail()
{
    if (std::exchange(m_broken, true))
        return;
    m_helper->kill();
    emit broke();
}

} // namespace cordon::ui
