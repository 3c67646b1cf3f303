#include "ui/theme/Theme.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>
#include <QSvgRenderer>

#include <array>

namespace cordon::ui {
namespace {

struct Shades {
    const char* name;
    QRgb light;
    QRgb dark;
};

/// In the order of Token. The style sheet refers to a row as @name.
constexpr std::array<Shades, 13> tokens{{
    {"window", 0xF6F7F9, 0x17191E},
    {"surface", 0xFFFFFF, 0x21242B},
    {"sidebar", 0xECEEF2, 0x121418},
    {"selected", 0xDFE8FB, 0x25344F},
    {"divider", 0xD9DDE4, 0x333842},
    {"text", 0x1A1D23, 0xECEEF2},
    {"muted", 0x545C6A, 0xA6AEBB},
    {"accent", 0x1D56C9, 0x85B0FF},
    {"ok", 0x14693A, 0x62D08F},
    {"warning", 0x835200, 0xF0BB55},
    {"danger", 0xB3261E, 0xFF948A},
    {"outline", 0x757D8B, 0x7F8897},
    {"onAccent", 0xFFFFFF, 0x0E1420},
}};

class TintedIcon final : public QIconEngine {
public:
    TintedIcon(QString name, Token tint) : m_name{std::move(name)}, m_tint{tint} {}

    [[nodiscard]] QIconEngine* clone() const override { return new TintedIcon{m_name, m_tint}; }

    void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State state) override
    {
        const QSize pixels = area.size() * painter->device()->devicePixelRatio();
        painter->drawPixmap(area, pixmap(pixels, mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override
    {
        const QColor tint = color(mode == QIcon::Disabled ? Token::Outline : m_tint);
        const QString key =
            m_name + tint.name() + QString{" %1x%2"}.arg(size.width()).arg(size.height());
        QPixmap picture;
        if (QPixmapCache::find(key, &picture))
            return picture;
        picture = QPixmap{size};
        picture.fill(Qt::transparent);
        QPainter painter{&picture};
        QSvgRenderer{":/icons/" + m_name + ".svg"}.render(
            &painter, QRect{0, 0, size.height(), size.height()});
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        painter.fillRect(picture.rect(), tint);
        painter.end();
        QPixmapCache::insert(key, picture);
        return picture;
    }

private:
    QString m_name;
    Token m_tint;
};

QPalette paletteOf(Scheme scheme)
{
    const auto shade = [scheme](Token token) { return color(token, scheme); };
    QPalette palette{shade(Token::Surface), shade(Token::Window)};
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                            QPalette::ToolTipText, QPalette::HighlightedText}) {
        palette.setColor(role, shade(Token::Text));
        palette.setColor(QPalette::Disabled, role, shade(Token::Outline));
    }
    palette.setColor(QPalette::Base, shade(Token::Surface));
    palette.setColor(QPalette::AlternateBase, shade(Token::Window));
    palette.setColor(QPalette::ToolTipBase, shade(Token::Surface));
    palette.setColor(QPalette::PlaceholderText, shade(Token::Muted));
    palette.setColor(QPalette::Highlight, shade(Token::Selected));
    palette.setColor(QPalette::Link, shade(Token::Accent));
    return palette;
}

QString styleSheetOf(Scheme scheme)
{
    QFile file{":/theme/Style.qss"};
    file.open(QIODevice::ReadOnly);
    QString sheet = QString::fromUtf8(file.readAll());
    for (const auto& [name, light, dark] : tokens)
        sheet.replace('@' + QString{name}, QColor{scheme == Scheme::Dark ? dark : light}.name());
    sheet.replace("@scheme", scheme == Scheme::Dark ? "dark" : "light");
    sheet.replace("@terminal", color(Token::Window, Scheme::Dark).name());
    return sheet.replace("@inner", QString::number(controlHeight() - 4) + "px");
}

QFont scaled(QFont font, double factor, QFont::Weight weight)
{
    font.setPointSizeF(QFontInfo{QApplication::font()}.pointSizeF() * factor);
    font.setWeight(weight);
    return font;
}

} // namespace

QColor color(Token token, Scheme scheme)
{
    const Shades& shades = tokens.at(static_cast<std::size_t>(token));
    return scheme == Scheme::Dark ? shades.dark : shades.light;
}

QColor color(Token token)
{
    const bool dark = QApplication::palette().color(QPalette::Window).lightness() < 128;
    return color(token, dark ? Scheme::Dark : Scheme::Light);
}

QColor wash(Token token)
{
    const QColor ground = color(Token::Surface);
    const QColor tint = color(token);
    const auto mix = [](int much, int little) { return (much * 89 + little * 11) / 100; };
    return {mix(ground.red(), tint.red()), mix(ground.green(), tint.green()),
            mix(ground.blue(), tint.blue())};
}

QFont fontFor(Type type)
{
    QFont body = QApplication::font();
    switch (type) {
    case Type::Caption:
        return scaled(body, 0.9, QFont::Normal);
    case Type::Strong:
        body.setWeight(QFont::DemiBold);
        break;
    case Type::Section:
        return scaled(body, 1.15, QFont::DemiBold);
    case Type::Title:
        return scaled(body, 1.5, QFont::DemiBold);
    case Type::Figure:
        return scaled(body, 2, QFont::DemiBold);
    case Type::Code:
        return scaled(QFontDatabase::systemFont(QFontDatabase::FixedFont), 0.95, QFont::Normal);
    case Type::Body:
        break;
    }
    return body;
}

QIcon icon(const QString& name, Token tint)
{
    return QIcon{new TintedIcon{name, tint}};
}

int controlHeight()
{
    return std::max(32, QFontMetrics{QApplication::font()}.height() + 12);
}

void applyScheme(Scheme scheme)
{
    if (qApp->styleSheet().isEmpty())
        QApplication::setStyle("Fusion");
    QApplication::setPalette(paletteOf(scheme));
    qApp->setStyleSheet(styleSheetOf(scheme));
}

} // namespace cordon::ui
