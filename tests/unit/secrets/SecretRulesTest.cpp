#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/placeholders/Binding.h"
#include "engine/placeholders/Credentials.h"
#include "engine/placeholders/GraphQlScope.h"
#include "engine/placeholders/Placeholder.h"
#include "engine/placeholders/RepositoryScope.h"
#include "engine/secrets/SecretAccess.h"

#include <QTest>

using namespace cordon;

namespace {

std::string basic(const QByteArray& pair)
{
    return "Basic " + pair.toBase64().toStdString();
}

/// "own", "other NAME", "nothing", "number", "graphql", "unknown" or "no git host"; then " write".
std::string reachOf(const std::string& request)
{
    const Traffic traffic{.apis = {{"github", HostPattern::parse("ghe.corp")}},
                          .remotes = {{{"github.com", 22}, "acme/shop", true},
                                      {{"gitlab.com", 443}, "acme/web/shop"},
                                      {{"ghe.corp", 443}, "acme/shop"},
                                      {{"git.test", 8080}, "shop"}}};
    const auto words = split(request, ' ');
    const Endpoint endpoint = parseTarget(words[1]);
    const auto host = GitHost::at(traffic, endpoint);
    if (!host)
        return "no git host";
    const Reach reach = host->reachOf(RequestLine::read(endpoint, words[0], words[2]));
    const std::array<std::string, 5> names{
        "nothing", host->isRemote(reach.repository) ? "own" : "other " + reach.repository, "number",
        "graphql", "unknown"};
    return names.at(static_cast<std::size_t>(reach.kind)) + (reach.reads ? "" : " write");
}

} // namespace

class SecretRulesTest : public QObject {
    Q_OBJECT

    static void addRows(std::initializer_list<std::pair<std::string, std::string>> rows)
    {
        QTest::addColumn<QByteArray>("input");
        QTest::addColumn<QByteArray>("expected");
        for (const auto& [input, expected] : rows)
            QTest::newRow(input.substr(0, 200).c_str())
                << QByteArray{input.c_str()} << QByteArray{expected.c_str()};
    }

    static void compare(const std::function<std::string(const std::string&)>& function)
    {
        QFETCH(QByteArray, input);
        QFETCH(QByteArray, expected);
        QCOMPARE(QByteArray::fromStdString(function(input.toStdString())), expected);
    }

private slots:
    void keepsOnlyAWellKnownPrefix()
    {
        QVERIFY(placeholderFor("A", "github_pat_11AAA").starts_with("github_pat_Cordon"));
        QVERIFY(placeholderFor("A", "sk-ant-api03-xyz").starts_with("sk-ant-api03-Cordon"));
        QVERIFY(placeholderFor("A", "own_prefix_xyz").starts_with("Cordon"));
        QCOMPARE(placeholderFor("A", "gho_one"), placeholderFor("A", "gho_another"));
        QVERIFY(placeholderFor("A", "gho_one") != placeholderFor("B", "gho_one"));
    }

    void bindsByPortAndKeepsClearTextNearby_data()
    {
        addRows({{"api.test:443", "tls"},
                 {"api.test:80", "tls"},
                 {"api.test:8443", ""},
                 {"api.test:8080", "clear"},
                 {"api.test:8081", "tls"},
                 {"sub.api.test:443", ""},
                 {"public.test:80", "tls"},
                 {"wiki.corp:80", "clear"},
                 {"docs.corp:80", "tls"},
                 {"10.0.0.5:3000", "clear"},
                 {"10.0.0.5:3001", ""}});
    }

    void bindsByPortAndKeepsClearTextNearby()
    {
        Policy policy;
        policy.network.internal = {HostPattern::parse("*.corp")};
        policy.network.routes = {{{"api.test", 8080}, {"127.0.0.1", 9}},
                                 {{"api.test", 8081}, {"example.com", 80}}};
        SecretBinding secret;
        for (const char* host :
             {"api.test", "public.test:80", "wiki.corp:80", "docs.corp", "10.0.0.5:3000"})
            secret.hosts.push_back(HostPattern::parse(host));
        compare([&](const std::string& text) {
            const Endpoint to = parseEndpoint(text);
            return !binds(policy, secret, to)         ? ""
                   : mayGoInClear(policy, secret, to) ? "clear"
                                                      : "tls";
        });
    }

    void tellsSomeoneElsesCredential_data()
    {
        addRows({{"Authorization:Bearer HELD", "own"},
                 {"authorization:token HELD", "own"},
                 {"Authorization:Token token=HELD", "own"},
                 {"x-api-key:HELD", "own"},
                 {"Authorization:" + basic("dev@example.com:HELD"), "own"},
                 {"Authorization:" + basic("HELD:x-oauth-basic"), "own"},
                 {"Idempotency-Key:0123456789abcdef0123", "own"},
                 {"?key=color&token=page2&pageToken=0123456789abcdef0123", "own"},
                 {"Authorization:Bearer theirs", "foreign"},
                 {"Authorization:Bearer their-long-key-0123 HELD", "foreign"},
                 {"X-Api-Key:HELD-and-theirs", "foreign"},
                 {"x_api_key:theirs", "foreign"},
                 {"X-Goog-Api-Key:theirs", "foreign"},
                 {"PRIVATE-TOKEN:theirs", "foreign"},
                 {"Authorization:" + basic("them:theirs"), "foreign"},
                 {"Authorization:" + basic("ghp_theirs0123456789:HELD"), "foreign"},
                 {"Authorization:" + basic("HELD:theirs0123456789abcdef"), "foreign"},
                 {"Authorization:Basic !!!", "foreign"},
                 {"?alt=sse&key=AIzaTheirs0123456789", "foreign"},
                 {"?a=1;access%5Ftoken=theirs", "foreign"}});
    }

    void tellsSomeoneElsesCredential()
    {
        compare([](const std::string& text) {
            const std::size_t colon = text.find(':');
            Headers headers{{"x-api-key", "HELD"}};
            if (colon != std::string::npos)
                headers.push_back({text.substr(0, colon), text.substr(colon + 1)});
            return foreignCredentialIn(headers, text[0] == '?' ? text.substr(1) : "", {"HELD"})
                           .empty()
                       ? "own"
                       : "foreign";
        });
    }

    void keepsOnlyACookieThatIsAPlaceholder()
    {
        Headers headers{{"Cookie", "session=theirs; key=HELD"}, {"cookie", "a=b"}};
        QVERIFY(dropForeignCookies(headers, {"HELD"}));
        QCOMPARE(headers, (Headers{{"Cookie", "key=HELD"}}));
    }

    void findsTheRepositoryOfARequest_data()
    {
        addRows(
            {{"GET github.com /acme/shop.git/info/refs?service=git-upload-pack", "own"},
             {"POST github.com /Acme/Shop/git-receive-pack", "own write"},
             {"POST github.com /acme/shop.git/info/lfs/objects/batch", "own"},
             {"POST github.com /acme/shop2.git/git-upload-pack", "other acme/shop2"},
             {"GET github.com /evil/x/info/refs?service=git-receive%2Dpack", "other evil/x write"},
             {"GET raw.githubusercontent.com /acme/shop/main/README.md", "own"},
             {"PUT api.github.com /repos/acme/shop/pulls/1/merge", "own write"},
             {"GET api.github.com /repos/evil/x/contents/repos/acme/shop", "other evil/x"},
             {"GET api.github.com /repos/acme%2Fshop/x", "unknown"},
             {"GET api.github.com /repos/acme/shop;x/issues", "unknown"},
             {"GET api.github.com /repositories/42/issues", "number"},
             {"GET api.github.com /user", "nothing"},
             {"PATCH api.github.com /user", "unknown write"},
             {"GET api.github.com /user/repos", "unknown"},
             {"POST api.github.com /graphql", "graphql write"},
             {"GET ghe.corp /api/v3/repos/acme/shop", "own"},
             {"GET gitlab.com /acme/web/shop.git/info/refs", "own"},
             {"GET gitlab.com /acme/web/shop/-/raw/main/x", "own"},
             {"GET gitlab.com /acme/web/shop/deeper.git/info/refs", "other acme/web/shop/deeper"},
             {"GET gitlab.com /acme/shop.git/info/refs", "other acme/shop"},
             {"POST gitlab.com /api/v4/projects/acme%2Fweb%2Fshop/issues", "own write"},
             {"GET gitlab.com /api/v4/projects/7/repository/files/x", "number"},
             {"GET git.test:8080 /shop.git/objects/info/packs", "own"},
             {"GET git.test:8080 /Shop.git/info/refs", "other Shop"},
             {"GET git.test:9090 /v1/models", "no git host"},
             {"POST api.anthropic.com /v1/messages", "no git host"}});
    }

    void findsTheRepositoryOfARequest() { compare(reachOf); }

    void findsTheRepositoriesOfAGraphQlQuery_data()
    {
        const std::string own = R"({repository(owner:"acme",name:"shop"))";
        addRows(
            {{"query L($o:String!,$n:String!){repository(owner:$o,name:$n){pullRequests(first:30,"
              "states:[OPEN],orderBy:{field:CREATED_AT}){nodes{...pr}}}} fragment pr on PullRequest"
              "{title author{login ...on User{name}} headRepository{name owner{login}}}",
              "acme/shop"},
             {own + R"({id} b:repository(owner:"evil",name:"x"){id}})", "acme/shop evil/x"},
             {R"({project(fullPath:"acme/web/shop"){issues{nodes{title}}}})", "acme/web/shop"},
             {"{viewer{login} __type(name:\"PullRequest\"){fields(includeDeprecated:true){name}}}",
              ""},
             {"{viewer{repositories(first:9){nodes{name}}}}", "unclear"},
             {own + R"({owner{repository(name:"secret"){description}}}})", "unclear"},
             {own + "{parent{...f} ...f}} fragment f on Repository{issues{nodes{body}}}",
              "unclear"},
             {own + "{issues:owner{issues{nodes{body}}}}}", "unclear"},
             {R"({repository:node(id:"R_1"){id}})", "unclear"},
             {R"(query($x:String="evil"){repository(owner:$x,name:"shop"){id}})", "unclear"},
             {R"({repository(owner:"acme",owner:"evil",name:"shop"){id}})", "unclear"},
             {"mutation{addStar(input:{}){clientMutationId}}", "unclear"},
             {own + "{...a}} fragment a on Repository{...a}", "acme/shop"},
             {own + "{id", "unclear"}});
    }

    void findsTheRepositoriesOfAGraphQlQuery()
    {
        compare([](const std::string& query) {
            const auto found = repositoriesReadBy(
                dumpJson({{"query", query}, {"variables", {{"o", "acme"}, {"n", "shop"}}}}));
            return found ? join({found->begin(), found->end()}, " ") : "unclear";
        });
    }

    void readsARepositoryAsUsersWriteIt_data()
    {
        const std::string lib = "github.com/acme/lib";
        addRows({{lib, lib},
                 {"https://GitHub.com/acme/lib.git/", lib},
                 {"git@github.com:acme/lib.git", lib},
                 {"ssh://git@ssh.github.com:443/acme/lib", lib},
                 {"git.test:8080/lib", "git.test/lib"},
                 {"github.com/*", "github.com/*"},
                 {"acme/lib", "refused"},
                 {"github.com", "refused"},
                 {"github.com/acme/*", "refused"}});
    }

    void readsARepositoryAsUsersWriteIt()
    {
        compare([](const std::string& text) -> std::string {
            try {
                return parseRepository(text);
            } catch (const Error&) {
                return "refused";
            }
        });
    }
};

QTEST_GUILESS_MAIN(SecretRulesTest)
#include "SecretRulesTest.moc"
