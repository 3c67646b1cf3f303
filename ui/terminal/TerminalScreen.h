#pragma once

#include "engine/terminal/ScreenProtocol.h"
#include "engine/wire/Packet.h"

#include <QObject>
#include <QPoint>
#include <QSize>

#include <deque>
#include <vector>

class QProcess;
class QTimer;

namespace cordon::ui {

/// A terminal's cells and history, as a cordon-screen of its own reports them. That helper has
/// parsed a guest's bytes, so nothing that it says is trusted.
class TerminalScreen final : public QObject {
    Q_OBJECT
public:
    using Line = std::vector<screen::Cell>;

    TerminalScreen(const QString& program, QObject* parent);
    ~TerminalScreen() override;

    void write(const QByteArray& output);
    void paste(const QString& text);
    void request(screen::Request type, std::initializer_list<int> numbers);
    /// In cells.
    void resize(QSize size);

    [[nodiscard]] QSize size() const { return m_size; }
    /// Lines keep their numbers as they scroll. Those from top() on are the screen.
    [[nodiscard]] qint64 oldest() const { return m_forgotten; }
    [[nodiscard]] qint64 top() const { return m_forgotten + std::ssize(m_history); }
    /// Empty if there is none of that number.
    [[nodiscard]] const Line& line(qint64 number) const;
    /// Of its cells from `first` to before `end`, with no blanks at the end.
    [[nodiscard]] QString text(qint64 number, int first = 0, int end = screen::maxColumns) const;
    [[nodiscard]] QPoint cursor() const { return m_cursor; }
    [[nodiscard]] bool has(screen::Modes mode) const { return (m_modes & mode) != 0; }

signals:
    void changed();
    /// Keys, and answers to the guest's queries.
    void input(const QByteArray& bytes);
    /// Whether so much output is still to be parsed that no more should be written.
    void congested(bool is);
    /// The helper is gone, or hangs. The cells stay as they were.
    void broke();

private:
    void send(screen::Request type, const std::string& payload);
    void read();
    void take(const Packet& report);
    void fail();

    QProcess* m_helper;
    QTimer* m_patience;
    MessageReader m_reports{screen::maxPacketBytes};
    QSize m_size{80, 24};
    std::vector<Line> m_rows;
    std::deque<Line> m_history;
    qint64 m_forgotten = 0;
    QPoint m_cursor;
    std::uint32_t m_modes = 0;
    qint64 m_unparsed = 0;
    bool m_broken = false;
};

/// The cell's letter with any mark, or a blank. Never a control or an invisible character.
[[nodiscard]] QString lettersOf(const screen::Cell& cell);

} // namespace cordon::ui
