Flatwords.loaded(JSON.parse("{\"stem\":\"assets/data-ad06cfe30802\",\"starts\":[\"a\"]}"));
