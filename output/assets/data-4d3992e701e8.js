Flatwords.loaded(JSON.parse("{\"stem\":\"assets/data-69aaf71fd7d1\",\"starts\":[\"abandoned\",\"magnitude\"]}"));
