// What tests/bench/window runs: the real window on the real engine, under load.

#include "tests/gui/Input.h"
#include "tests/gui/RealWindow.h"

#include <QApplication>
#include <QTest>

#include <unistd.h>

#include <atomic>
#include <thread>

using namespace cordon;
using namespace cordon::test;
using namespace std::chrono_literals;

namespace {

constexpr auto beat = 2ms;
constexpr int eventsASecond = 1000;

/// Once there is a file named go, it does one thing for each interval, in bursts of ten.
constexpr auto guestScript = R"(
import itertools, os, socket, sys, time
def fetch(host):
    with socket.create_connection((host, 80)) as server:
        server.sendall(f"GET / HTTP/1.1\r\nHost: {host}\r\n\r\n".encode())
        server.recv(100)
while not os.path.exists("go"):
    time.sleep(2)
start, made = time.monotonic(), False
for step in itertools.count():
    if sys.argv[1] == "asker" or step % 10 == 0:
        time.sleep(max(0, start + step * float(sys.argv[2]) - time.monotonic()))
    if sys.argv[1] == "asker":
        fetch(f"h{step}.test")
    elif step % 500 == hash(sys.argv[1]) % 500:
        fetch("tracker.test")
    else:
        made = not made
        (os.mkdir if made else os.rmdir)("part")
)";

int setting(const char* name, int otherwise)
{
    return qEnvironmentVariableIsSet(name) ? qEnvironmentVariableIntValue(name) : otherwise;
}

double percentile(QList<double> values, qsizetype percent)
{
    std::ranges::sort(values);
    return values.value((values.size() - 1) * percent / 100);
}

double residentMegabytes()
{
    return readFile("/proc/self/statm").split(' ').value(1).toDouble() * getpagesize() / 1e6;
}

double millisecondsOn(clockid_t clock)
{
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

/// Unlike QTest::qWait, it never sleeps while there is work.
void spin(std::chrono::milliseconds time)
{
    QEventLoop loop;
    QTimer::singleShot(time, &loop, &QEventLoop::quit);
    loop.exec();
}

/// The longest time on a clock between two calls of tick().
struct Gaps {
    void tick()
    {
        const double now = millisecondsOn(clock);
        longest = std::max(longest.load(), now - std::exchange(last, now));
    }

    clockid_t clock;
    double last = millisecondsOn(clock);
    std::atomic<double> longest = 0;
};

/// Times each request from when the engine made it until its popup was painted. It then denies it.
class PopupTimes final : public QObject {
public:
    explicit PopupTimes(const ui::EngineLink& link)
    {
        QApplication::instance()->installEventFilter(this);
        connect(&link, &ui::EngineLink::notified, this,
                [this](const QString& method, const QJsonObject& params) {
                    if (method == "approval.changed" && params["status"] == "pending")
                        m_made[params["id"].toString()] = ui::timeOf(params["created_at"]);
                });
    }

    QList<double> painted;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        auto* shown =
            event->type() == QEvent::Paint ? qobject_cast<ui::ApprovalPopup*>(watched) : nullptr;
        if (shown == nullptr || !m_made.contains(shown->request().id))
            return false;
        // Once its children are painted too.
        QTimer::singleShot(0, shown, [this, shown, made = m_made.take(shown->request().id)] {
            painted.append(static_cast<double>(made.msecsTo(QDateTime::currentDateTime())));
            QTimer::singleShot(200ms, shown, [shown] { child(shown, "deny")->click(); });
        });
        return false;
    }

private:
    QHash<QString, QDateTime> m_made;
};

/// Each is something that a person does, and then looks at.
QList<std::pair<const char*, std::function<void()>>> tourOf(Window& window)
{
    QWidget* main = &window.main;
    const auto search = [main](const QString& words) {
        child<QWidget>(main, "search")->setProperty("text", words);
    };
    return {{"overview", [&window] { window.open(Page::Overview); }},
            {"sandbox", [&window] { window.open(ui::SandboxTab::Summary); }},
            {"activity", [&window] { window.open(ui::SandboxTab::Activity); }},
            {"network", [&window] { window.open(ui::SandboxTab::Network); }},
            {"approvals", [&window] { window.open(Page::Approvals); }},
            {"violations", [&window] { window.open(Page::Violations); }},
            {"timeline", [&window] { window.open(Page::Timeline); }},
            {"searching", [search] { search("telemetry"); }},
            {"clearing", [search] { search({}); }},
            {"scrolling", [main] { child<QTableView>(main, "events")->scrollToBottom(); }},
            {"changes", [&window] { window.open(Page::Changes); }},
            {"rules", [&window] { window.open(Page::Rules); }},
            {"settings", [&window] { window.open(Page::Settings); }}};
}

} // namespace

class WindowBench final : public QObject {
    Q_OBJECT

    TestEngine m_engine;
    QStringList m_folders;

    void startSandbox(const QString& name, double interval)
    {
        const QString folder = m_folders.emplace_back(m_engine.path("work/" + name));
        writeFile(folder + "/work.py", guestScript);
        const Outcome started =
            m_engine.run({"run", "--detach", "--tier", "container", "--name", name, "--workspace",
                          folder, "--policy", m_engine.policy("network.deny = ['tracker.test']"),
                          "--", "python3", "work.py", name, QString::number(interval)});
        QVERIFY2(started.status == 0, started.all());
    }

    void printIdleShare()
    {
        const auto program = startWindow(m_engine);
        awaitXWindow("^Cordon$");
        clockid_t clock{};
        clock_getcpuclockid(static_cast<pid_t>(program->processId()), &clock);
        spin(10s);
        const double before = millisecondsOn(clock);
        spin(30s);
        qInfo("idle on the overview, with %lld sandboxes: %.2f%% of a core", m_folders.size(),
              (millisecondsOn(clock) - before) / 300);
        program->terminate();
        program->waitForFinished();
    }

private slots:
    void initTestCase()
    {
        const QString filler = QCoreApplication::applicationDirPath() + "/AuditBench";
        const QString events = QString::number(setting("EVENTS", 1'000'000));
        const Outcome filled = m_engine.runProgram(filler, {"fill", m_engine.home(), events});
        QVERIFY2(filled.status == 0, filled.all());
        writeFile(m_engine.home() + "/config/window.ini", "[General]\nwelcomed=true\n");
        const int workers = setting("SANDBOXES", 100) - 1;
        for (int number = 0; number < workers && !QTest::currentTestFailed(); ++number)
            startSandbox("run-" + QString::number(number), 1.0 * workers / eventsASecond);
        startSandbox("asker", 1.3);
    }

    void idle() { printIdleShare(); }

    void load()
    {
        RealWindow window{m_engine};
        const PopupTimes popups{window.link};
        qint64 events = 0;
        connect(&window.state, &ui::EngineState::recorded, this, [&events] { ++events; });
        for (const QString& folder : m_folders)
            writeFile(folder + "/go", "");
        spin(5s);

        Gaps bare{CLOCK_MONOTONIC};
        std::jthread sleeper{[&bare](const std::stop_token& stop) {
            for (; !stop.stop_requested(); bare.tick())
                std::this_thread::sleep_for(beat);
        }};
        Gaps waited{CLOCK_MONOTONIC};
        Gaps worked{CLOCK_THREAD_CPUTIME_ID};
        QTimer heart;
        heart.setTimerType(Qt::PreciseTimer);
        heart.callOnTimeout([&] {
            waited.tick();
            worked.tick();
        });
        heart.start(beat);

        QMap<QString, std::array<double, 3>> stalls;
        for (int round = 1; round <= setting("ROUNDS", 12); ++round) {
            const double start = millisecondsOn(CLOCK_MONOTONIC);
            events = 0;
            for (const auto& [name, step] : tourOf(window)) {
                step();
                spin(4s);
                stalls[name] =
                    std::max(stalls[name], {waited.longest.exchange(0), worked.longest.exchange(0),
                                            bare.longest.exchange(0)});
            }
            qInfo("round %d: %.0f events a second, %.1f MB resident", round,
                  static_cast<double>(events) * 1e3 / (millisecondsOn(CLOCK_MONOTONIC) - start),
                  residentMegabytes());
        }
        sleeper = {};
        for (const auto& [name, stall] : stalls.asKeyValueRange()) {
            const auto [wall, own, baseline] = stall;
            qInfo(
                "longest stall, %s: %.0f ms, with %.0f ms of work; %.1f times a sleeping thread's",
                qPrintable(name), wall, own, wall / baseline);
        }
        QVERIFY(!popups.painted.isEmpty());
        qInfo("%lld popups: median %.0f ms, p95 %.0f ms, longest %.0f ms", popups.painted.size(),
              percentile(popups.painted, 50), percentile(popups.painted, 95),
              percentile(popups.painted, 100));
    }
};

CORDON_GUI_TEST_MAIN(WindowBench)
#include "WindowBench.moc"
