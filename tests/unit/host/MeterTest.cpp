#include "engine/warden/Meter.h"

#include <QTest>

using namespace cordon;

namespace {

/// Yields what the test gives it, and tells whether it is being read.
struct Source final : Pipe {
    void start(Handlers given) override { handlers = std::move(given); }
    void setReading(bool wanted) override { reading = wanted; }
    void write(std::string_view /*bytes*/) override {}
    void finish() override {}
    [[nodiscard]] std::size_t queued() const override { return 0; }

    Handlers handlers;
    bool reading = true;
};

struct Flow {
    Flow(Meter& meter, bool outward)
    {
        auto made = std::make_unique<Source>();
        source = made.get();
        pipe = outward ? meter.fromGuest(std::move(made), &tally)
                       : meter.towardsGuest(std::move(made));
        pipe->start({[this](std::string_view bytes) { passed += bytes.size(); }, [] {}, [] {},
                     [this] { closed = true; }});
    }

    void yield(std::size_t bytes) const { source->handlers.onData(std::string(bytes, 'x')); }

    Source* source = nullptr;
    std::uint64_t tally = 0;
    std::unique_ptr<Pipe> pipe;
    std::size_t passed = 0;
    bool closed = false;
};

} // namespace

class MeterTest : public QObject {
    Q_OBJECT

    Loop m_loop;

private slots:
    void aClosedMeterReadsNothingFromTheGuest()
    {
        Meter meter{m_loop, {}, [] {}};
        const Flow flow{meter, true};
        flow.pipe->setReading(true);
        QVERIFY(!flow.source->reading);
        meter.setOpen(true);
        QVERIFY(flow.source->reading);
        flow.pipe->setReading(false);
        meter.setOpen(true);
        QVERIFY(!flow.source->reading);
    }

    void theLimitCoversAllConnectionsTogether()
    {
        int told = 0;
        Meter meter{m_loop, {.sentBytes = 100}, [&told] { ++told; }};
        meter.setOpen(true);
        const Flow first{meter, true};
        const Flow second{meter, true};
        first.yield(60);
        second.yield(40);
        QVERIFY(!meter.isSpent());
        second.yield(1);
        first.yield(1);
        QCOMPARE(first.passed + second.passed, 100U);
        QCOMPARE(first.tally, 60U);
        QVERIFY(first.closed && second.closed && !first.source->reading);
        QCOMPARE(told, 1);
    }

    void whatRunsAheadOfTheRateWaitsAndSoDoesTheNext()
    {
        for (const bool outward : {true, false}) {
            Meter meter{m_loop, {.bytesPerSecond = 10}, [] {}};
            meter.setOpen(true);
            const Flow first{meter, outward};
            const Flow second{meter, outward};
            const Flow opposite{meter, !outward};
            first.yield(100'000);
            second.yield(1);
            second.pipe->setReading(true);
            QVERIFY(!first.source->reading && !second.source->reading && opposite.source->reading);
        }
    }

    void eachWaitingConnectionGetsItsTurn()
    {
        Meter meter{m_loop, {.bytesPerSecond = 1'000'000}, [] {}};
        meter.setOpen(true);
        const Flow first{meter, true};
        std::optional<Flow> leaving{std::in_place, meter, true};
        const Flow last{meter, true};
        first.yield(100'000);
        leaving->yield(100'000);
        last.yield(100'000);
        leaving.reset();
        QVERIFY(!last.source->reading);
        QVERIFY(m_loop.runUntil([&] { return first.source->reading && last.source->reading; },
                                std::chrono::seconds{30}));
    }
};

QTEST_APPLESS_MAIN(MeterTest)
#include "MeterTest.moc"
