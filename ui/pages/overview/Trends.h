#pragma once

#include "ui/pages/Context.h"

#include <QElapsedTimer>

class QComboBox;
class QWidget;

namespace cordon::ui {

class Chart;
class LiveCall;

/// Fills the charts of a page: three from the log, and two from what the sandboxes use now.
class Trends final : public QObject {
    Q_OBJECT
public:
    /// The page takes the widgets into its layout.
    Trends(Context& context, QWidget* page);

    struct Widgets {
        QComboBox* span;
        Chart *events, *violations, *tokens, *processor, *memory;
    };
    [[nodiscard]] const Widgets& widgets() const { return m_widgets; }

private:
    struct Sample {
        qint64 atMs = 0;
        double cores = 0;
        double bytes = 0;
    };

    [[nodiscard]] int bucketSeconds() const;
    void lead(Chart* chart, const QJsonObject& filter);
    void showActivity(const QJsonObject& result);
    void takeMetrics(const QJsonObject& result);
    void showUse();

    Context& m_context;
    Widgets m_widgets;
    QElapsedTimer m_clock;
    QList<Sample> m_samples;
    /// At the last measurement, by sandbox and part.
    QHash<QString, double> m_processorSeconds;
    qint64 m_measuredAtMs = 0;
};

} // namespace cordon::ui
