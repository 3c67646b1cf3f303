#include "engine/http/Http2Fields.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"

namespace cordon {
namespace {

void addField(Message& message, Header field)
{
    if (field.is("content-length"))
        message.length = parseLength(field.value);
    else
        message.headers.push_back(std::move(field));
}

Headers withMessage(Headers fields, Message& message)
{
    fields.insert(fields.end(), std::make_move_iterator(message.headers.begin()),
                  std::make_move_iterator(message.headers.end()));
    if (message.length)
        fields.push_back({"content-length", std::to_string(*message.length)});
    return fields;
}

} // namespace

Request requestFrom(Headers fields, bool ends)
{
    Request request;
    request.hasBody = !ends;
    for (Header& field : fields) {
        if (field.is(":method")) {
            request.method = std::move(field.value);
        } else if (field.is(":path")) {
            request.target = std::move(field.value);
        } else if (field.is(":scheme")) {
            request.scheme = std::move(field.value);
        } else if (field.is(":authority") || field.is("host")) {
            if (!request.authority.empty()
                && asciiLower(request.authority) != asciiLower(field.value))
                throw Error{ErrorCode::Protocol, "the request does not name exactly one host"};
            request.authority = std::move(field.value);
        } else if (!field.is("http2-settings")) {
            addField(request, std::move(field));
        }
    }
    requireSound(request);
    return request;
}

Response responseFrom(Headers fields, bool ends)
{
    Response response;
    for (Header& field : fields) {
        if (field.is(":status"))
            response.status = std::stoi(field.value);
        else if (field.is("content-length") || !isReserved(field))
            addField(response, std::move(field));
    }
    response.hasBody = !ends && !response.isInterim();
    requireSound(response);
    return response;
}

Headers fieldsOf(Request request)
{
    return withMessage({{":method", request.method},
                        {":scheme", request.scheme.empty() ? "https" : request.scheme},
                        {":authority", request.authority},
                        {":path", request.target}},
                       request);
}

Headers fieldsOf(Response response)
{
    return withMessage({{":status", std::to_string(response.status)}}, response);
}

} // namespace cordon
