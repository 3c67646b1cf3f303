#include "tests/gui/Harness.h"
#include "tests/gui/ScriptedEngine.h"
#include "ui/desktop/Desktop.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusVariant>
#include <QJsonArray>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QRadioButton>
#include <QTest>

#include <memory>

using namespace cordon::test;
using namespace cordon::ui;

namespace {

QJsonObject toHost(const QString& name)
{
    return {{"resource", QJsonObject{{"type", "host"}, {"name", name}}}};
}

/// Puts an object on the private bus, over a connection of its own.
class BusService : public QObject {
public:
    BusService(const BusService&) = delete;
    BusService& operator=(const BusService&) = delete;
    ~BusService() override { QDBusConnection::disconnectFromBus("service"); }

protected:
    BusService() = default;

    void serve(const QString& name, const QString& path)
    {
        auto bus = QDBusConnection::connectToBus(QDBusConnection::SessionBus, "service");
        bus.registerObject(path, this, QDBusConnection::ExportAllContents);
        await("the bus name", [&] { return bus.registerService(name); });
    }
};

} // namespace

class Notifications final : public BusService {
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.freedesktop.Notifications")
public:
    Notifications() { serve("org.freedesktop.Notifications", "/org/freedesktop/Notifications"); }

    QStringList bodies;
    QStringList offered;
    QList<uint> closed;

public slots:
    uint Notify(const QString&, uint, const QString&, const QString&, const QString& body,
                const QStringList& actions, const QVariantMap&, int)
    {
        bodies.append(body);
        offered = actions;
        return static_cast<uint>(bodies.size());
    }

    void CloseNotification(uint id) { closed.append(id); }

signals:
    void ActionInvoked(uint id, const QString& action);
};

class Portal final : public BusService {
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.freedesktop.portal.Settings")
public:
    Portal() { serve("org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"); }

public slots:
    QDBusVariant Read(const QString&, const QString&)
    {
        return QDBusVariant{QVariant::fromValue(QDBusVariant{1U})};
    }

signals:
    void SettingChanged(const QString& group, const QString& key, const QDBusVariant& value);
};

class PopupTest final : public QObject {
    Q_OBJECT

    std::unique_ptr<ScriptedEngine> m_engine;
    std::unique_ptr<Window> m_window;

    ApprovalPopup* ask(const QJsonObject& members = {})
    {
        m_engine->putApproval("a", members);
        return awaitPopup();
    }

    static QPushButton* attend(ApprovalPopup* asking)
    {
        asking->activateWindow();
        QPushButton* allow = child(asking, "allow");
        await("Allow", [allow] { return allow->isEnabled(); });
        return allow;
    }

    /// Lets a timer as long as the popup's own run out, so that the popup's would have too.
    static void outlastAttentionTime()
    {
        QDeadlineTimer later{ApprovalPopup::attentionTime * 3 / 2};
        await("the attention time", [&later] { return later.hasExpired(); });
    }

    qsizetype answers(const QString& method)
    {
        m_window->settle();
        return m_engine->calls("approval." + method).size();
    }

private slots:
    void init()
    {
        xdotool({"mousemove", "0", "1600"});
        m_engine = std::make_unique<ScriptedEngine>();
        m_window = std::make_unique<Window>(m_engine->socketPath());
        m_window->awaitEngine();
    }

    void cleanup()
    {
        m_window.reset();
        m_engine.reset();
    }

    void allowSendsTheHashOfWhatWasShown()
    {
        ApprovalPopup* asking = ask();
        QCOMPARE(textOf(asking, "question"), "docs-bot wants to connect to api.example.com:443.");
        QCOMPARE(asking->width(), 460);
        QVERIFY(visibleText(asking).contains("(unverified)\ncurl https"));
        QCOMPARE(attend(asking)->text(), "Allow once");
        click(asking, "allow");
        QTRY_VERIFY(popup() == nullptr);
        QCOMPARE(m_engine->calls("approval.approve").at(0).params,
                 (QJsonObject{{"id", "a"}, {"scope", "once"}, {"request_hash", "hash-a"}}));
    }

    void typingElsewhereDecidesNothingAndLosesNoKey()
    {
        QLineEdit editor;
        editor.show();
        editor.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&editor));
        xdotool({"type", "git "});
        ApprovalPopup* asking = ask();
        xdotool({"type", "commit -a \n"});
        QTRY_COMPARE(editor.text(), "git commit -a ");
        outlastAttentionTime();
        QVERIFY(!asking->isActiveWindow());
        QVERIFY(!child(asking, "allow")->isEnabled());
        QCOMPARE(answers("approve") + answers("deny"), 0);
    }

    void typingIntoAPopupThatWasHandedTheFocusDecidesNothing()
    {
        ApprovalPopup* asking = ask();
        const QPushButton* allow = attend(asking);
        QCOMPARE(asking->focusWidget(), child(asking, "deny"));
        QTest::keyClick(asking->focusWidget(), Qt::Key_Return);
        QTest::keyClicks(asking->focusWidget(), "a y ");
        QVERIFY(!allow->isEnabled());
        QVERIFY(!allow->isDefault() && !allow->autoDefault() && allow->shortcut().isEmpty());
        QCOMPARE(answers("approve") + answers("deny"), 0);
    }

    void theWaitStartsAgain_data()
    {
        QTest::addColumn<QString>("cause");
        for (const char* cause : {"focus", "move", "scope"})
            QTest::newRow(cause) << cause;
    }

    void theWaitStartsAgain()
    {
        QFETCH(QString, cause);
        ApprovalPopup* asking = ask();
        const QPushButton* allow = attend(asking);
        if (cause == "focus") {
            m_window->main.activateWindow();
            QTRY_VERIFY(!asking->isActiveWindow());
        } else if (cause == "move") {
            asking->move(asking->pos() + QPoint{-40, 0});
        } else {
            click(asking, "sandbox");
        }
        QVERIFY(!allow->isEnabled());
        attend(asking);
    }

    void aPressFromBeforeTheWaitIsIgnored()
    {
        ApprovalPopup* asking = ask();
        QPushButton* allow = attend(asking);
        QTest::mousePress(allow, Qt::LeftButton);
        asking->move(asking->pos() + QPoint{-1, 0});
        attend(asking);
        const QPointF spot = allow->rect().center();
        QMouseEvent drag{QEvent::MouseMove, spot,           allow->mapToGlobal(spot),
                         Qt::NoButton,      Qt::LeftButton, {}};
        QApplication::sendEvent(allow, &drag);
        QTest::mouseRelease(allow, Qt::LeftButton);
        QCOMPARE(answers("approve"), 0);
    }

    void aRepeatedKeyIsIgnoredButTheKeyboardCanAllow()
    {
        ApprovalPopup* asking = ask();
        QPushButton* allow = attend(asking);
        QTest::keyClick(asking->focusWidget(), Qt::Key_Tab);
        QCOMPARE(asking->focusWidget(), allow);
        QTest::simulateEvent(allow, true, Qt::Key_Space, {}, " ", true);
        QTest::simulateEvent(allow, false, Qt::Key_Space, {}, " ", false);
        QCOMPARE(answers("approve"), 0);

        attend(asking);
        QTest::keyClick(asking->focusWidget(), Qt::Key_Tab);
        QTest::keyClick(asking->focusWidget(), Qt::Key_Space);
        QCOMPARE(answers("approve"), 1);
    }

    void denies_data()
    {
        QTest::addColumn<QString>("way");
        for (const char* way : {"button", "escape", "close"})
            QTest::newRow(way) << way;
    }

    void denies()
    {
        QFETCH(QString, way);
        ApprovalPopup* asking = ask();
        if (way == "button")
            click(asking, "deny");
        else if (way == "escape")
            QTest::keyClick(asking, Qt::Key_Escape);
        else
            asking->close();
        QCOMPARE(answers("deny"), 1);
        QTRY_VERIFY(popup() == nullptr);
        QCOMPARE(answers("approve"), 0);
    }

    void aPermanentRuleTakesASecondStep()
    {
        ApprovalPopup* asking = ask();
        click(asking, "project");
        QCOMPARE(textOf(asking, "rule"),
                 "Adds a rule: allow api.example.com:443 in the project docs.");
        QPushButton* allow = attend(asking);
        QTest::mouseClick(allow, Qt::LeftButton);
        QTest::mouseClick(allow, Qt::LeftButton);
        QCOMPARE(answers("approve"), 0);
        QVERIFY(textOf(asking, "notice").contains("permanent"));
        click(asking, "allow");
        QCOMPARE(answers("approve"), 1);
        QCOMPARE(m_engine->calls("approval.approve").at(0).params["scope"], "project");
    }

    void aDetailMustBeShownAndOffersNoRule()
    {
        m_engine->hold("approval.get");
        ApprovalPopup* asking = ask({{"action", "file.write"},
                                     {"scopes", QJsonArray{"once"}},
                                     {"detail", QJsonValue::Null}});
        asking->activateWindow();
        outlastAttentionTime();
        QVERIFY(!child(asking, "allow")->isEnabled());
        m_engine->answer(m_engine->calls("approval.get").at(0),
                         {{"request_hash", "hash-a"}, {"detail", "-old\n+\x1b[8mnew"}});
        attend(asking);
        QCOMPARE(child<QPlainTextEdit>(asking)->toPlainText(), "-old\n+\\x1b[8mnew");
        QCOMPARE(asking->findChildren<QRadioButton*>().size(), 1);
    }

    void aRequestIsNeverSwappedUnderThePointer()
    {
        ApprovalPopup* asking = ask();
        m_engine->putApproval("b", toHost("other.example:443"));
        m_engine->putApproval("a", {{"waiting", 50}});
        QTRY_COMPARE(textOf(asking, "queue"), "1 more waiting");
        QTRY_VERIFY(visibleText(asking).contains("50 connections"));
        movePointerTo(attend(asking));
        QTRY_VERIFY(asking->underMouse());

        m_engine->putApproval("a", {{"status", "expired"}});
        QTRY_COMPARE(textOf(asking, "countdown"), "This request expired.");
        xdotool({"click", "1"});
        outlastAttentionTime();
        QCOMPARE(popup(), asking);
        QCOMPARE(answers("approve") + answers("deny"), 0);

        xdotool({"mousemove", "0", "1600"});
        QTRY_VERIFY(popup() != nullptr && popup()->request().id == "b");
        QVERIFY(!child(popup(), "allow")->isEnabled());
    }

    void changedContentGetsAFreshPopup()
    {
        attend(ask());
        m_engine->putApproval("a", {{"request_hash", "another"}});
        QTRY_VERIFY(popup() != nullptr && popup()->request().requestHash == "another");
        QVERIFY(!child(popup(), "allow")->isEnabled());
    }

    void pastItsDeadlineItCannotBeAllowed()
    {
        ApprovalPopup* asking = ask();
        const QPushButton* allow = attend(asking);
        m_engine->putApproval("a", {{"expires_at", inSeconds(-1)}});
        QTRY_COMPARE(textOf(asking, "countdown"), "Denied automatically in 0 s");
        QVERIFY(!allow->isEnabled());
    }

    void extendingMovesTheDeadline()
    {
        ApprovalPopup* asking = ask();
        const QDateTime before = asking->request().expiresAt;
        click(asking, "extend");
        QTRY_VERIFY(asking->request().expiresAt > before);
        QVERIFY(!child(asking, "extend")->isEnabled());
    }

    void anOpenDialogDoesNotStandInItsWay()
    {
        click(&m_window->main, "overviewCreate");
        movePointerTo(attend(ask()));
        xdotool({"click", "1"});
        QTRY_COMPARE(m_engine->calls("approval.approve").size(), 1);
    }

    void aRefusedAnswerSaysWhy()
    {
        m_engine->hold("approval.approve");
        ApprovalPopup* asking = ask();
        attend(asking);
        click(asking, "allow");
        QCOMPARE(answers("approve"), 1);
        m_engine->refuse(m_engine->calls("approval.approve").at(0), "the disk is full");
        QTRY_COMPARE(textOf(asking, "notice"), "The disk is full.");
        QVERIFY(child(asking, "deny")->isEnabled());
    }

    void guestTextIsInertAndTheTargetWhole()
    {
        const QString label = QString{60, 'w'} + '.';
        QJsonObject members = toHost(label + label + QStringLiteral(u"\u0430pple.com:443"));
        members["process"] =
            "<b>safe</b> %1\n\x1b[2J" + QString{QChar{0x202e}} + QString{9000, 'x'};
        ApprovalPopup* asking = ask(members);
        const QString shown = visibleText(asking);
        QVERIFY(shown.contains('\n' + label + label + "xn--pple-43d.com:443\n"));
        QVERIFY(shown.contains("<b>safe</b> %1\\x0a\\x1b[2J\\u202e"));
        for (const QLabel* text : asking->findChildren<QLabel*>())
            QCOMPARE(text->textFormat(), Qt::PlainText);
        QCOMPARE(asking->width(), 460);
        QCOMPARE_LT(asking->height(), 768);
    }

    void losingTheEngineWithdrawsIt()
    {
        attend(ask());
        m_engine->stop();
        QTRY_VERIFY(popup() == nullptr);
        m_engine->start();
        m_window->awaitEngine();
        QVERIFY(popup() == nullptr);
    }

    void closingTheWindowAnswersNothing()
    {
        ask();
        m_window->main.close();
        QApplication::closeAllWindows();
        QCOMPARE(answers("deny"), 0);
        QVERIFY(popup() == nullptr);
    }

    void anAnnouncementOffersOnlyReviewAndDeny()
    {
        Notifications desktop;
        m_window.reset();
        m_window = std::make_unique<Window>(m_engine->socketPath(),
                                            WindowOptions{.manner = Prompter::Manner::Announce});
        m_window->awaitEngine();
        m_engine->putApproval("a", toHost("<a href=x>:443"));
        m_engine->putApproval("b");
        QTRY_COMPARE(desktop.bodies.value(0), "docs-bot wants to connect to &lt;a href=x&gt;:443.");
        QCOMPARE(desktop.offered,
                 (QStringList{"default", "Show", "review", "Review", "deny", "Deny"}));
        QVERIFY(popup() == nullptr);

        emit desktop.ActionInvoked(1, "deny");
        QTRY_COMPARE(desktop.bodies.size(), 2);
        QCOMPARE(desktop.closed, QList<uint>{1});
        QCOMPARE(answers("deny"), 1);
        emit desktop.ActionInvoked(2, "review");
        QCOMPARE(awaitPopup()->request().id, "b");
    }

    void theSchemeFollowsThePortal()
    {
        Portal portal;
        const SystemScheme scheme{nullptr};
        QTRY_COMPARE(color(Token::Window), color(Token::Window, Scheme::Dark));
        emit portal.SettingChanged("org.freedesktop.appearance", "color-scheme", QDBusVariant{2U});
        QTRY_COMPARE(color(Token::Window), color(Token::Window, Scheme::Light));
    }
};

CORDON_GUI_TEST_MAIN(PopupTest)
#include "PopupTest.moc"
