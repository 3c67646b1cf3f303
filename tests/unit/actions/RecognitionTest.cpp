#include "engine/actions/Allowances.h"
#include "engine/actions/Examiners.h"
#include "engine/actions/GraphQl.h"
#include "engine/actions/McpMessages.h"
#include "engine/base/Text.h"

#include <QTest>

using namespace cordon;

namespace {

const Traffic& traffic()
{
    static const Traffic all{
        .ownActions = {{"purge", RequestPattern::parse("DELETE ci.test/cache/*"),
                        "purge the cache"}},
        .apis = {{"github", HostPattern::parse("ghe.test")},
                 {"kubernetes", HostPattern::parse("k8s.test")}},
        .tools = {
            {"docs/*", Verdict::Allow}, {"docs/edit*", Verdict::Ask}, {"*/wipe", Verdict::Deny}}};
    return all;
}

/// "METHOD host/target".
RequestLine lineOf(const QString& text)
{
    const QString url = text.section(' ', 1);
    return RequestLine::read({url.section('/', 0, 0).toStdString(), 443},
                             text.section(' ', 0, 0).toStdString(),
                             url.mid(url.indexOf('/')).toStdString());
}

QString wordsOf(const Finding& finding)
{
    if (finding.actions.empty())
        return finding.onlyReads ? "read" : "";
    const Question question = finding.question();
    return QString::fromStdString(question.action + ": " + question.summary).remove("**");
}

} // namespace

class RecognitionTest final : public QObject {
    Q_OBJECT
private slots:
    // Defined below, because moc loses its way in raw strings.
    void knowsAnActionByItsLine_data();
    void knowsAnActionByItsLine();
    void keepsANameInsideItsEmphasis();
    void copesWithAPathOfThousandsOfParts();
    void knowsAnActionByItsHeadersAndBody_data();
    void knowsAnActionByItsHeadersAndBody();
    void findsMutations_data();
    void findsMutations();
    void judgesToolCallsHoweverTheyAreSpelled_data();
    void judgesToolCallsHoweverTheyAreSpelled();
    void anApprovalCoversNothingAfterFiveMinutes();
};

void RecognitionTest::knowsAnActionByItsLine_data()
{
    QTest::addColumn<QString>("words");
    const auto row = [](const char* line, const char* words) { QTest::newRow(line) << words; };
    const char* merge = "github.merge: merge pull request 7 of acme/shop";
    row("GET api.github.com/repos/acme/shop/pulls/7/merge", "");
    row("PUT api.github.com/repos/acme/shop/pulls/7/merge", merge);
    row("PUT api.github.com//REPOS/acme/shop/pulls/7/%6derge/", merge);
    row("PUT ghe.test/api/v3/repos/acme/shop/pulls/7/merge", merge);
    row("PUT other.test/api/v3/repos/acme/shop/pulls/7/merge", "");
    row("PUT api.github.com/repositories/12/pulls/7/merge",
        "github.merge: merge pull request 7 of repositories/12");
    row("DELETE api.github.com/repos/acme/shop", "github.delete: delete the repository acme/shop");
    row("DELETE api.github.com/repos/acme/shop/git/refs/heads/a/b",
        "github.delete: delete the branch a/b of acme/shop");
    row("POST uploads.github.com/repos/acme/shop/releases/3/assets?name=a",
        "github.release: add a file to release 3 of acme/shop");
    row("PUT api.github.com/repos/acme/shop/actions/secrets/KEY",
        "github.secrets: set the secret KEY of acme/shop");
    row("PUT api.github.com/repos/acme/shop/collaborators/eve",
        "github.permissions: give eve access to acme/shop");
    row("POST api.github.com/repos/acme/shop/actions/workflows/ci.yml/dispatches",
        "github.workflow: run the workflow ci.yml of acme/shop");
    row("PUT api.github.com/repos/acme/shop/contents/a/b",
        "git.push: commit the file a/b to acme/shop");
    row("POST api.github.com/new/thing", "github.write: send POST /new/thing to api.github.com");
    row("POST api.github.com/markdown", "read");
    row("POST github.com/acme/shop.git/git-upload-pack", "");
    row("POST github.com/acme/shop.git/git-receive-pack", "git.push: push to acme/shop");
    row("PUT gitlab.com/api/v4/projects/acme%2Fshop/merge_requests/7/merge.json",
        "gitlab.merge: merge the merge request 7 of acme/shop");
    row("DELETE gitlab.com/api/v4/projects/acme%2Freleases%2Fa",
        "gitlab.delete: delete the project acme/releases/a");
    row("POST gitlab.com/api/v4/projects/1/releases", "gitlab.release: create a release of 1");
    row("PUT gitlab.com/api/v4/groups/1/variables/KEY",
        "gitlab.secrets: change the variable KEY of 1");
    row("POST gitlab.com/api/v4/projects/1/members",
        "gitlab.permissions: change who has access to 1");
    row("POST gitlab.com/api/v4/projects/1/trigger/pipeline",
        "gitlab.workflow: run a pipeline of 1");
    row("POST gitlab.com/api/v4/projects/1/repository/files/git-receive-pack",
        "git.push: commit the file git-receive-pack to 1");
    row("POST gitlab.com/api/v4/snippets",
        "gitlab.write: send POST /api/v4/snippets to gitlab.com");
    row("POST gitlab.com/acme/web/shop.git/git-upload-pack", "");
    row("PATCH c.test/apis/apps/v1/namespaces/prod/deployments/web",
        "kubernetes.write: change deployments/web in prod on c.test");
    row("POST c.test/apis/rbac.authorization.k8s.io/v1/clusterrolebindings",
        "kubernetes.write: create clusterrolebindings on c.test");
    row("GET c.test/api/v1/namespaces/prod/pods/web/exec?command=sh",
        "kubernetes.exec: run a command in the pod web in prod on c.test");
    row("GET c.test/api/v1/namespaces/prod/pods/web/log", "");
    row("POST k8s.test/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", "");
    row("POST k8s.test/api/v1/events",
        "kubernetes.write: send POST /api/v1/events to the cluster at k8s.test");
    row("POST c.test/api/v1/events", "");
    row("DELETE r.test/npm/@acme%2fshop/-rev/3",
        "package.delete: unpublish @acme/shop from r.test");
    row("PUT r.test/-/package/shop/dist-tags/latest",
        "package.publish: move the tag latest of shop on r.test");
    row("POST registry.yarnpkg.com/-/npm/v1/security/advisories/bulk", "read");
    row("POST registry.yarnpkg.com/-/npm/v1/tokens",
        "package.write: send POST /-/npm/v1/tokens to registry.yarnpkg.com");
    row("POST r.test/a/api/v1/gems", "package.publish: publish a gem to r.test");
    row("POST r.test/api;x/v1%2Fgems", "package.publish: publish a gem to r.test");
    row("PUT r.test/api/v2/package/", "package.publish: publish a NuGet package to r.test");
    row("PUT r.test/m2/com/acme/shop/1.2/shop-1.2.jar.sha1",
        "package.publish: publish shop 1.2 to r.test");
    row("PUT r.test/backup/of/my/tool.jar", "");
    row("PUT r.test/v2/acme/shop/manifests/1.2",
        "package.publish: push the image acme/shop:1.2 to r.test");
    row("HEAD r.test/v2/acme/shop/manifests/1.2", "");
    row("DELETE r.test/shop.git/refs/heads/main", "git.push: delete heads/main of shop");
    row("POST api.anthropic.com/v1/messages", "");
    row("DELETE ci.test/Cache/all",
        "custom.purge: purge the cache, by sending DELETE /Cache/all to ci.test");
}

void RecognitionTest::knowsAnActionByItsLine()
{
    QTEST(wordsOf(findingFor(traffic(), {lineOf(QTest::currentDataTag())})), "words");
}

void RecognitionTest::keepsANameInsideItsEmphasis()
{
    QCOMPARE(
        recognise(traffic(), lineOf("DELETE api.github.com/repos/a**%E2%80%AE/{host}[]")).summary,
        "delete the repository " + emphasised("a**\u202e/{host}[]"));
}

void RecognitionTest::copesWithAPathOfThousandsOfParts()
{
    const QString path = QString{"/info/lfs/-/package/dist-tags/api/v1/namespaces"}.repeated(1200);
    QCOMPARE(recognise(traffic(), lineOf("DELETE r.test" + path)).action, "kubernetes.write");
    QCOMPARE(recognise(traffic(), lineOf("PUT r.test" + QString{"/a"}.repeated(30'000))).action,
             "");
}

void RecognitionTest::knowsAnActionByItsHeadersAndBody_data()
{
    QTest::addColumn<QString>("line");
    QTest::addColumn<QString>("header");
    QTest::addColumn<QByteArray>("body");
    QTest::addColumn<QString>("words");
    const auto row = [](const char* name, const char* line, const char* header,
                        const QByteArray& body, const char* words) {
        QTest::newRow(name) << line << header << body << words;
    };
    const char* form = "Content-Type:application/x-www-form-urlencoded";
    const char* multipart = "Content-Type:multipart/form-data; boundary=b";
    const char* purge = "custom.purge: purge the cache, by sending DELETE /cache/a to ci.test";
    const auto field = [](const QByteArray& name, const QByteArray& value) {
        return "--b\r\nContent-Disposition: form-data; name=\"" + name + "\"\r\n\r\n" + value
               + "\r\n";
    };
    const QByteArray padding(300'000, 'x');
    row("an override", "GET api.github.com/repos/a/b", "X-HTTP-Method-Override:delete", "",
        "github.delete: delete the repository a/b");
    row("an override that claims a read", "POST api.github.com/gists", "X-HTTP-Method:GET", "",
        "github.write: create a gist on api.github.com");
    row("_method in the query", "POST ci.test/cache/a?%5Fmethod=DELETE", "", "", purge);
    row("_method in a form", "POST ci.test/cache/a", form, "a=1&_method=delete", purge);
    row("_method in a multipart form", "POST ci.test/cache/a", multipart,
        field("_method", "DELETE"), purge);
    row("_method after padding", "POST ci.test/cache/a", form, padding + "&_method=delete", purge);
    row("a form without it", "POST ci.test/cache/a", form, "a=1", "");
    row("npm", "PUT r.test/@acme%2fshop", "", R"({"versions":{"1.2.0":{"a":1}},"_attachments":{}})",
        "package.publish: publish @acme/shop@1.2.0 to r.test");
    row("npm after padding", "PUT r.test/shop", "",
        R"({"a":")" + padding + R"(","\u005fattachments":{},"versions":{}})",
        "package.publish: publish shop to r.test");
    row("other JSON", "PUT r.test/shop", "", R"({"versions":{},"a":{"_attachments":{}}})", "");
    row("PyPI", "POST r.test/", multipart,
        field("name", "shop") + field("version", "1.2") + field("a", padding)
            + field(":action", "file_upload"),
        "package.publish: publish the Python package shop 1.2 to r.test");
    row("another form", "POST r.test/", multipart, field("name", "shop"), "");
    row("Cargo", "PUT crates.io/api/v1/crates/new", "",
        QByteArray{"\x1c\0\0\0", 4} + R"({"name":"shop","vers":"1.2"}zip)",
        "package.publish: publish the crate shop 1.2 to crates.io");
    row("NuGet", "PUT r.test/feed/", "X-NuGet-ApiKey:a", "zip",
        "package.publish: publish a NuGet package to r.test");
    row("WebDAV's move", "MOVE r.test/tmp", "Destination:https://r.test/shop.git/packed-refs", "",
        "git.push: rewrite the refs of shop over WebDAV");
}

void RecognitionTest::knowsAnActionByItsHeadersAndBody()
{
    QFETCH(QString, line);
    QFETCH(QString, header);
    QFETCH(QByteArray, body);
    const Request request{
        {{{header.section(':', 0, 0).toStdString(), header.section(':', 1).toStdString()}},
         !body.isEmpty()}};
    const auto examiner = examineByPath(traffic(), request, linesOf(request, lineOf(line)),
                                        recognise(traffic(), lineOf(line)));
    QVERIFY(examiner);
    qsizetype at = 0;
    while (at < body.size()
           && examiner->read(body.mid(at, 13).toStdString()) != Examiner::Need::Nothing)
        at += 13;
    QTEST(wordsOf(examiner->conclude(at < body.size() ? Examiner::Body::Partial
                                                      : Examiner::Body::Whole)),
          "words");
}

void RecognitionTest::findsMutations_data()
{
    QTest::addColumn<QString>("fields");
    const auto row = [](const char* body, const char* fields) { QTest::newRow(body) << fields; };
    row(R"({"query":"{viewer{login}}"})", "");
    row(R"({"query":"query mutation($a:In={b:[1.5,-2]}){mutation:a(b:\"} mutation{\\\"\") # mutation{x}\r\n}"})",
        "");
    row(R"({"query":"{a(b:\"\"\" \" } mutation{x} \"\"\")}","variables":{"a":1},"operationName":null})",
        "");
    row(R"({"query":"mutation{harmless:deleteRef(a:{b:1})@skip(if:false){id} b}"})", "b deleteRef");
    row(R"({"query":"mutation{...F ... on M{a} ...{b}} fragment F on M{c ...F ...G} fragment G on M{d} fragment H on M{e}"})",
        "a b c d");
    row(R"({"qu\u0065ry":"\u006dutation{a}"})", "a");
    row(R"({"query":"query Q{a} mutation M{b}","operationName":"Q"})", "");
    row(R"({"query":"query Q{a} mutation M{b}","operationName":"M"})", "b");
    row(R"({"query":"query Q{a} mutation M{b}"})", "b");
    row(R"({"query":"query Q{a} mutation Q{b}","operationName":"Q"})", "b");
    row(R"([{"query":"{a}"},{"query":"mutation{b}"}])", "b");
    row(R"({"query":"mutation{a}","query":"{a}"})", "unclear");
    row(R"({"query":"{a}","Query":"mutation{a}"})", "unclear");
    row(R"({"query":"{a}","_json":[{"query":"mutation{a}"}]})", "unclear");
    row(R"({"query":"{a}"} {"query":"mutation{a}"})", "unclear");
    row(R"({"query":"{a} #\rmutation{b}"})", "unclear");
    row(R"({"query":"{a(b:\"\"\"\\\"\"\")} mutation{c} #\"\"\")}"})", "unclear");
    row(R"({"query":"mutation{...Missing}"})", "unclear");
    row(R"({"query":"subscription{a}"})", "unclear");
    row(R"({"query":"{a"})", "unclear");
    row(R"({"extensions":{"persistedQuery":{}}})", "unclear");
    row("?query=%7Ba%7D", "");
    row("?query=mutation+M%7Ba%7D", "a");
    row("?query=%7Ba%7D&query=mutation%7Ba%7D", "unclear");
}

void RecognitionTest::findsMutations()
{
    const std::string_view sent = QTest::currentDataTag();
    const Mutations found =
        sent.starts_with('?') ? mutationsInQuery(sent.substr(1)) : mutationsInJson(sent);
    QTEST(QString::fromStdString(found ? join(*found, " ") : "unclear"), "fields");
}

void RecognitionTest::judgesToolCallsHoweverTheyAreSpelled_data()
{
    QTest::addColumn<QString>("verdict");
    const auto row = [](const char* body, const char* verdict) { QTest::newRow(body) << verdict; };
    row(R"({"model":"m","messages":[{"method":"tools/call"}],"a":"\"method\":\"tools/call\""})",
        "none");
    row(R"({"jsonrpc":"2.0","id":1,"method":"tools/list"})", "none");
    row(R"({"id":1,"method":"tools/call","params":{"name":"search","arguments":{"name":"wipe"}}})",
        "allow");
    row(R"({"params":{"arguments":[[[{"a":"]}\\"}]]],"name":"edit"},"method":"tools/call"})",
        "ask");
    row("\xef\xbb\xbf"
        R"( {"\u004dethod" : "tools\/c\u0061ll","params":{"name":"\u0065dit"}})",
        "ask");
    row(R"({"method":"tools/call","method":"ping","":{},"params":{"name":"edit"}})", "ask");
    row(R"({"a":NaN,"method\u0000x":"tools/call","params":{"name":"edit"}})", "ask");
    row(R"([{"method":"tools/call","params":{"name":"search"}},{"method":"tools/call","params":{"name":"edit"}}])",
        "ask");
    row(R"({"method":"ping"} {"method":"tools/call","params":{"name":"edit"}})", "ask");
    row(R"({"method":"tools/call","params":{"name":"WIPE"}})", "refuse");
    row(R"({"method":"tools/call","params":{"name":"edit","Name":"search"}})", "refuse");
    row(R"({"method":"tools/call","params":{"name":"search"},"param\u017f":{"name":"edit"}})",
        "refuse");
    row(R"({"method":"tools/call","params":{"name":"wipe\u0000"}})", "refuse");
    row(R"({"method":"tools/call","params":["edit"]})", "refuse");
    row(R"({"method":"tools/call",/*"*/"params":{"name":"search"}})", "refuse");
}

void RecognitionTest::judgesToolCallsHoweverTheyAreSpelled()
{
    const std::string_view sent = QTest::currentDataTag();
    for (const std::size_t size : {1U, 5U, 1000U}) {
        McpMessages messages;
        for (std::size_t at = 0; at < sent.size(); at += size)
            messages.feed(sent.substr(at, size));
        const Finding finding = messages.judge(traffic(), {"docs"});
        const char* unlessRefused =
            finding.actions.empty() ? "none" : (finding.allowed ? "allow" : "ask");
        QTEST(QString{finding.refusal.empty() ? unlessRefused : "refuse"}, "verdict");
    }
}

void RecognitionTest::anApprovalCoversNothingAfterFiveMinutes()
{
    Loop loop;
    TimePoint now;
    Allowances allowances{loop, [&now] { return now; }};
    allowances.open("layers", allowances.fresh("a1"));
    allowances.open("tag", allowances.fresh("a1"));
    now += std::chrono::seconds{299};
    QVERIFY(allowances.find("tag", true));
    QVERIFY(!allowances.find("tag", true));
    QVERIFY(allowances.find("layers", false));
    now += std::chrono::seconds{1};
    QVERIFY(!allowances.find("layers", false));
}

QTEST_GUILESS_MAIN(RecognitionTest)
#include "RecognitionTest.moc"
