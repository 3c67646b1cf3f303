#pragma once

#include "ui/theme/Theme.h"

#include <QFrame>

#include <functional>

class QAreaSeries;
class QCategoryAxis;
class QChart;
class QChartView;
class QLineSeries;
class QPushButton;

namespace cordon::ui {

class Text;

/// One measure over time, on a card. Its current value is a button.
class Chart final : public QFrame {
    Q_OBJECT
public:
    using Format = std::function<QString(double)>;

    /// `name` is that of the button. The axis reaches at least `least`, and is written by `format`.
    Chart(const char* name, const QString& title, Token tone, double least, Format format);

    /// Each point has how many seconds ago it was, as a negative number, and its value.
    void set(const QList<QPointF>& points, int spanSeconds, const QString& current,
             const QString& unit);

signals:
    void valueChosen();
    /// A place in the plot was clicked.
    void momentChosen(double secondsAgo);

protected:
    void changeEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void restyle();

    Token m_tone;
    double m_least;
    Format m_format;
    QChart* m_chart;
    QChartView* m_view;
    QLineSeries* m_line;
    QAreaSeries* m_area;
    QCategoryAxis* m_time;
    QCategoryAxis* m_values;
    QPushButton* m_current;
    Text* m_unit;
};

} // namespace cordon::ui
