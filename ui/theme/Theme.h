#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>

namespace cordon::ui {

enum class Scheme { Light, Dark };

enum class Token {
    Window,
    Surface,
    Sidebar,
    Selected,
    Divider,
    Text,
    Muted,
    Accent,
    Ok,
    Warning,
    Danger,
    Outline,
    OnAccent,
};

enum class Type { Caption, Body, Strong, Section, Title, Figure, Code };

[[nodiscard]] QColor color(Token token, Scheme scheme);
/// In the scheme that the application wears.
[[nodiscard]] QColor color(Token token);

/// The surface with a hint of this token, as a ground for text in it.
[[nodiscard]] QColor wash(Token token);

/// Scaled from the desktop's own fonts.
[[nodiscard]] QFont fontFor(Type type);

/// A file of resources/icons. It is tinted when painted, so it follows a change of scheme.
[[nodiscard]] QIcon icon(const QString& name, Token tint = Token::Text);

/// Of controls and table rows. Grows with the font.
[[nodiscard]] int controlHeight();

/// Gives the whole application this scheme's palette and style sheet.
void applyScheme(Scheme scheme);

} // namespace cordon::ui
